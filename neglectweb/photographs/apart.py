"""Reading pictures in a process of its own.

A reading takes some 300 MB, which a web worker would never give back. And a file that crashes or
stalls a decoder then costs nobody else their page.
"""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import TypeVar

from django.core.exceptions import ValidationError

T = TypeVar("T")
MOST_SECONDS = 120
_ONE_AT_A_TIME = threading.Lock()


def apart(job: Callable[[], T]) -> T:
    """The job and its answer must be picklable, and must not need Django."""
    fresh = multiprocessing.get_context("spawn")  # a worker has threads, so forking is unsafe
    with _ONE_AT_A_TIME, ProcessPoolExecutor(1, fresh, signal.alarm, (MOST_SECONDS,)) as process:
        try:
            return process.submit(job).result()
        except BrokenProcessPool:
            raise ValidationError(
                "Reading the picture failed or took too long. Take it again, or send fewer pages."
            ) from None

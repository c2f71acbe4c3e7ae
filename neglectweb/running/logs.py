"""The log says what failed and where, and never with which values."""

import logging
import traceback
from collections.abc import Iterator


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, then each that led to it."""
    seen = []
    while error is not None and error not in seen:
        seen.append(error)
        yield error
        error = error.__cause__ or error.__context__


class Formatter(logging.Formatter):
    """Leaves out addresses and the messages of exceptions: both can quote what was typed."""

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        if request := getattr(record, "request", None):
            route = getattr(getattr(request, "resolver_match", None), "route", None)
            page = "(before a page was chosen)" if route is None else f"/{route}"
            message = (
                f"{getattr(record, 'status_code', '')} {getattr(request, 'method', '')} {page}"
            )
        else:
            message = str(record.msg) if error else record.getMessage()
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {message}\n"]
        for cause in reversed(list(causes(error))):
            code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", "")
            if getattr(record, "status_code", None) != 503:  # an outage would flood the log
                lines += traceback.format_tb(cause.__traceback__)
            lines.append(f"{type(cause).__module__}.{type(cause).__name__} {code}\n")
        return "".join(lines).rstrip()

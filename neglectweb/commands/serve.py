"""`neglectweb serve`: make the site ready, then run it under gunicorn."""

import argparse
import gc
import logging
import os
import socket
from typing import Any

from gunicorn.app.base import BaseApplication

from neglectweb.running import environment, logs

THREADS = 4  # each holds one database connection


class Server(BaseApplication):
    def __init__(self, application: Any, **options: Any) -> None:
        self.application, self.options = application, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        for handler in logging.getLogger("gunicorn.error").handlers:
            handler.setFormatter(logs.Formatter())
        return self.application


def _options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("neglectweb serve", description="Run the site.")
    add = parser.add_argument
    add("--demo", action="store_true", help="simulated patients, kept apart from real data")
    add("--port", type=int, default=8000, help="default: 8000; 0 takes any free port")
    add("--host", default="127.0.0.1", help="the address to listen on; default: 127.0.0.1")
    workers = min(max(os.cpu_count() or 2, 2), 8)
    add("--workers", type=int, default=workers, help=f"web processes; default here: {workers}")
    options = parser.parse_args(arguments)
    if options.workers < 1:
        parser.error("--workers must be at least 1")
    if options.demo and not environment.is_loopback(options.host):
        parser.error("the demonstration runs on this machine only: leave out --host")
    return options


def _set_demo_apart() -> None:
    folder = environment.data_folder() / "demo"
    for name in list(os.environ):
        if name.startswith(("NEGLECTWEB_", "DATABASE_URL")) and name != "NEGLECTWEB_TIME_ZONE":
            del os.environ[name]
    os.environ["NEGLECTWEB_DATA_DIR"] = str(folder)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise SystemExit(f"Cannot listen on port {port}: {error}. Try another --port.") from None


def _prepare(address: str, demo: bool) -> list[str]:
    """Make the site ready, and return what to tell whoever started it."""
    from django.conf import settings

    from neglectweb.accounts import links
    from neglectweb.running import startup

    lines = [f"neglectweb is running at {address}/", f"Time zone: {settings.TIME_ZONE}"]
    with startup.alone():
        startup.migrate()
        startup.collect_static_files()
        if demo:
            from neglectweb.demo.site import prepare

            username, password = prepare()
            lines.append("This is a demonstration: every patient in it is simulated.")
            lines += [f"Username: {username}", f"Password: {password}"]
        elif link := links.for_first_administrator():
            lines += ["Create the administrator with this one-time link:", address + link]
        startup.warm()
    return lines


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    if options.demo:
        _set_demo_apart()
    environment.refuse_if_unsafe(options.host)
    os.umask(0o077)
    listener = _listen(options.host, options.port)

    import django
    from django.conf import settings
    from django.core.handlers.wsgi import WSGIHandler

    from neglectweb.running.commands import explaining_database_failures

    django.setup()
    host = f"[{options.host}]" if ":" in options.host else options.host
    address = settings.SITE_URL or f"http://{host}:{listener.getsockname()[1]}"
    with explaining_database_failures():
        lines = _prepare(address, options.demo)
    application = WSGIHandler()
    gc.freeze()  # so that collections in the workers pass over all that is loaded by now
    Server(
        application,
        bind=f"fd://{listener.detach()}",
        workers=options.workers,
        threads=THREADS,
        preload_app=True,
        loglevel="warning",
        control_socket_disable=True,
        when_ready=lambda _: print(*lines, sep="\n", flush=True),
    ).run()
    return 0

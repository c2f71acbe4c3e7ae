"""The `neglectweb` command: our own commands, then every Django management command."""

import importlib
import os
import signal
import sys
import tempfile

# Imported only when called, and without Django, so that they start at once and need no database.
COMMANDS = {
    "serve": "run the site",
    "score": "score the tests in files",
    "sheet": "write a printable test sheet",
    "read-scan": "find the marks on a photographed sheet",
}


def main() -> int:
    # The matrices are small: more threads only fight with the other web workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["DJANGO_SETTINGS_MODULE"] = "neglectweb.settings"
    name, *arguments = sys.argv[1:] or ["help"]
    if name == "help" and arguments:
        name, arguments = arguments[0], ["--help"]
    prints_rows = name in ("score", "read-scan") and sys.stdout is sys.__stdout__
    if prints_rows and hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly when piped into `head`
    if name in COMMANDS:
        command = importlib.import_module(f"neglectweb.commands.{name.replace('-', '_')}")
        return command.main(arguments)
    if name in ("version", "--version"):
        from importlib.metadata import version

        print("neglectweb", version("neglectweb"))
        return 0

    from django.core.management import execute_from_command_line

    from neglectweb.running.commands import explaining_database_failures

    if name == "help" or {"--help", "-h"} & {name, *arguments}:
        # Django reads the settings even for these, and that would make the data folder.
        scratch = tempfile.TemporaryDirectory()
        os.environ["NEGLECTWEB_DATA_DIR"] = scratch.name
    if name in ("help", "--help", "-h"):
        print("Commands (add --help to any of them):")
        print(*(f"    {name:<10} {job}" for name, job in COMMANDS.items()), sep="\n")
    elif not name.startswith("-"):
        name = name.replace("-", "_")
    with explaining_database_failures():
        execute_from_command_line(["neglectweb", name, *arguments])
    return 0

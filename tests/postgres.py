"""A throw-away PostgreSQL that listens only on a socket in a temporary folder.

`python -m tests.postgres COMMAND...` runs a command with `DATABASE_URL` naming one.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

OWNER = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root


def programs() -> Path | None:
    """The folder that holds the server's programs."""
    folders = [os.environ.get("PATH", "")]
    if shutil.which("pg_config"):
        asked = subprocess.run(["pg_config", "--bindir"], capture_output=True, text=True)
        folders.append(asked.stdout.strip())
    folders += map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    found = shutil.which("initdb", path=os.pathsep.join(folders))
    return Path(found).resolve().parent if found else None


class Cluster:
    def __init__(self, folder: Path, programs: Path) -> None:
        self.folder, self.programs = folder, programs
        self.url = f"postgres://postgres@/postgres?host={folder}"

    def run(self, program: str, *arguments: str) -> None:
        command = [str(self.programs / program), "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=OWNER, stdout=subprocess.DEVNULL, check=True)

    def start(self) -> None:
        # What is written survives the server's death without fsync, though not the machine's.
        options = f"-k {self.folder} -c listen_addresses='' -c fsync=off"
        self.run("pg_ctl", "-l", "log", "-o", options, "start")

    def stop(self) -> None:
        """As in a crash: the next start has to recover from the write-ahead log."""
        if (self.folder / "data" / "postmaster.pid").exists():
            self.run("pg_ctl", "-m", "immediate", "stop")

    def restart(self) -> None:
        self.stop()
        self.start()


@contextmanager
def cluster() -> Iterator[Cluster]:
    if not (found := programs()):
        raise SystemExit("PostgreSQL's initdb was not found. Install the server.")
    # Not under TMPDIR, which may be closed to the owner, or too long a path for a socket.
    with tempfile.TemporaryDirectory(prefix="postgres-", dir="/tmp") as folder:
        if OWNER:
            shutil.chown(folder, OWNER)
        server = Cluster(Path(folder), found)
        server.run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync")
        try:
            server.start()
            yield server
        finally:
            server.stop()


if __name__ == "__main__":
    with cluster() as throw_away:
        status = subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": throw_away.url})
    sys.exit(status)

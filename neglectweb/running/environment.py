"""What a site needs before Django starts: a private data folder, a secret and a safe address."""

import os
import re
import secrets
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import platformdirs
import tzlocal
from environ import Env

DATABASE_FILE, SECRET_FILE = "neglectweb.sqlite3", "secret-key"
SECOND_FACTOR_CHOICES = ("everyone", "passwords", "optional")


def text(name: str) -> str:
    """A variable's value, or the content of the file that its twin ending in _FILE names."""
    if not (path := os.environ.get(f"{name}_FILE")):
        return os.environ.get(name, "").strip()
    try:
        value = Path(path).read_text().strip()
    except OSError as error:
        raise SystemExit(f"Cannot read {name}_FILE: {error}") from None
    if not value:  # or an empty DATABASE_URL_FILE would start a second site, on SQLite
        raise SystemExit(f"{name}_FILE names an empty file: {path}")
    return value


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def data_folder() -> Path:
    chosen = text("NEGLECTWEB_DATA_DIR") or platformdirs.user_data_dir("neglectweb")
    return Path(chosen).expanduser().absolute()


def make_private(folder: Path) -> None:
    """Create the folder if need be, and close it and our files in it to other users."""
    advice = "Set NEGLECTWEB_DATA_DIR to a folder of this user's own."
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if folder.stat().st_mode & stat.S_ISVTX:  # such as /tmp, which must stay open
            raise SystemExit(f"The data folder {folder} is shared with other users. {advice}")
        if not os.access(folder, os.W_OK):
            raise SystemExit(f"Cannot write to the data folder {folder}. {advice}")
        if not text("DATABASE_URL") and not (folder / DATABASE_FILE).exists():
            (folder / DATABASE_FILE).touch(mode=0o600)  # SQLite gives its side files this mode
        for path in (folder, *folder.glob(f"{DATABASE_FILE}*"), *folder.glob(SECRET_FILE)):
            with suppress(FileNotFoundError):  # the side files come and go
                if (mode := path.stat().st_mode) & 0o077:
                    path.chmod(mode & 0o700)
    except OSError as error:
        raise SystemExit(
            f"Cannot use the data folder {folder}: {error.strerror}. {advice}"
        ) from None


def kept_secret(folder: Path) -> str:
    """Of several processes that start together, all get the secret of the first."""
    path = folder / SECRET_FILE
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text()


def time_zone() -> str:
    """The machine's own unless another is named, since clinicians type local times."""
    return text("NEGLECTWEB_TIME_ZONE") or tzlocal.get_localzone_name() or "UTC"


def refuse_if_unsafe(host: str = "localhost") -> None:
    """Stop, naming everything that is missing for a site that listens on `host`."""
    if problems := list(_problems(host)):
        raise SystemExit(
            "\n- ".join(["neglectweb will not start until this is put right:", *problems])
        )


def _names_a_database(url: str) -> bool:
    try:
        return url.startswith(("postgres://", "postgresql://")) and Env.db_url_config(url)["NAME"]
    except ValueError:  # its message would quote a part of the password
        return False


def _problems(host: str) -> Iterator[str]:
    address, secret = text("NEGLECTWEB_URL"), text("NEGLECTWEB_SECRET_KEY")
    shared = bool(address) or not is_loopback(host)
    if shared and not re.fullmatch(r"https://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d+)?/?", address):
        yield (
            "Beyond this machine the site must be behind an HTTPS proxy. Set NEGLECTWEB_URL to its "
            "address, with no path, such as https://neglect.example.org"
        )
    if shared and (len(secret) < 50 or len(set(secret)) < 12 or "insecure" in secret):
        yield (
            "Set NEGLECTWEB_SECRET_KEY to 50 or more random characters, such as those from: "
            "openssl rand -hex 32"
        )
    if text("NEGLECTWEB_SECOND_FACTOR") not in ("", *SECOND_FACTOR_CHOICES):
        yield f"Set NEGLECTWEB_SECOND_FACTOR to one of: {', '.join(SECOND_FACTOR_CHOICES)}"
    if (url := text("DATABASE_URL")) and not _names_a_database(url):
        yield (
            "Write DATABASE_URL as postgres://user:password@host/name, with %2F for a / in the "
            "password and %3F for a ?. For SQLite, leave it unset."
        )
    if issuer := text("NEGLECTWEB_OIDC_ISSUER"):
        if not issuer.startswith("https://") and not is_loopback(urlsplit(issuer).hostname or ""):
            yield "NEGLECTWEB_OIDC_ISSUER must begin with https://"
        for name in ("NEGLECTWEB_OIDC_CLIENT_ID", "NEGLECTWEB_OIDC_CLIENT_SECRET"):
            if not text(name):
                yield f"Set {name}, which OpenID Connect needs."
    try:
        ZoneInfo(time_zone())
    except (ZoneInfoNotFoundError, ValueError, IsADirectoryError):
        yield "Set NEGLECTWEB_TIME_ZONE to the name of a time zone, such as Europe/London"

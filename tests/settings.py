"""The site's own settings, with a throw-away data folder and quick password hashing."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("NEGLECTWEB_")]:
    del os.environ[name]
os.environ["NEGLECTWEB_TIME_ZONE"] = "UTC"
os.environ["NEGLECTWEB_DATA_DIR"] = tempfile.mkdtemp(prefix="neglectweb-tests-")
atexit.register(shutil.rmtree, os.environ["NEGLECTWEB_DATA_DIR"], ignore_errors=True)
# Playwright keeps an event loop running in the thread that also queries the database.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from neglectweb.settings import *  # noqa: F403
from neglectweb.settings import DATA_DIR, DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as on a real site: threads cannot take turns at a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

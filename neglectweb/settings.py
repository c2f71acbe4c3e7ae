"""Django settings. What a site may change comes from the environment: see docs/administrators.md."""

import hashlib
from importlib.metadata import distribution
from pathlib import Path

import environ
import platformdirs
from django.core.management.utils import get_random_secret_key

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel holds the templates and static files inside the package; a checkout, beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_DIR = Path(env.str("NEGLECTWEB_DATA_DIR", "") or platformdirs.user_data_dir("neglectweb"))
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)


def _kept_secret() -> str:
    path = DATA_DIR / "secret-key"
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(get_random_secret_key())
    return path.read_text()


SECRET_KEY = env.str("NEGLECTWEB_SECRET_KEY", "") or _kept_secret()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db() | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "neglectweb.sqlite3",
            "CONN_MAX_AGE": 600,
            # In SQLite's default mode, writers that meet fail instead of waiting their turn.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "neglectweb.common",
    "neglectweb.audit",
    "neglectweb.accounts",
    "neglectweb.patients",
    "neglectweb.sheets",
    "neglectweb.assessments",
    "neglectweb.bedside",
    "neglectweb.photographs",
    "neglectweb.screen",
    "neglectweb.trends",
    "neglectweb.transfer",
    "neglectweb.keeping",
    "neglectweb.administration",
    "neglectweb.demo",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "neglectweb.screen.lock.LockMiddleware",
    "neglectweb.accounts.rights.RightsMiddleware",
]

ROOT_URLCONF = "neglectweb.urls"
WSGI_APPLICATION = "neglectweb.wsgi.application"
AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", "'unsafe-inline'"],  # Plotly styles its charts inline
        "img-src": ["'self'", "data:", "blob:"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "neglectweb.common.templatetags.pages"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "neglectweb.common.forms.Renderer"

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = env.str("NEGLECTWEB_TIME_ZONE", "UTC")

PLOTLY = distribution("plotly")
STATICFILES_DIRS = [ASSETS / "static", ("plotly", str(PLOTLY.locate_file("plotly/package_data")))]
# The address changes with any static file, so browsers may keep every one of them for good.
_static_files = sorted(path for path in (ASSETS / "static").rglob("*") if path.is_file())
_static_version = hashlib.sha256(
    PLOTLY.version.encode() + b"".join(path.read_bytes() for path in _static_files)
).hexdigest()[:12]
STATIC_URL = f"/static/{_static_version}/"
STATIC_ROOT = DATA_DIR / "static" / _static_version
STORAGES = {"staticfiles": {"BACKEND": "whitenoise.storage.CompressedStaticFilesStorage"}}
WHITENOISE_IMMUTABLE_FILE_TEST = "."
WHITENOISE_USE_FINDERS = not STATIC_ROOT.exists()  # until `serve` has compressed them

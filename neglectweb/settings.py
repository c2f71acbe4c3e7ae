"""Django settings. What a site may change is in the environment: see docs/administrators.md."""

import hashlib
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ

from neglectweb.running import environment
from neglectweb.running.environment import text

environment.refuse_if_unsafe()

PACKAGE = Path(__file__).resolve().parent
# A wheel holds the templates and static files inside the package; a checkout, beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_DIR = environment.data_folder()
environment.make_private(DATA_DIR)
SECRET_KEY = text("NEGLECTWEB_SECRET_KEY") or environment.kept_secret(DATA_DIR)

# With an address, the site is behind an HTTPS proxy. Without one, it serves this machine only.
SITE_URL = text("NEGLECTWEB_URL").rstrip("/").lower()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if SITE_URL:
    _address = urlsplit(SITE_URL)
    ALLOWED_HOSTS = [str(_address.hostname)]
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _address.netloc
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    # A trial on localhost must not bar the browser from every other program there for a year.
    SECURE_HSTS_SECONDS = 1 if _address.hostname == "localhost" else 365 * 24 * 3600

DATABASES: dict[str, dict[str, Any]]
if text("DATABASE_URL"):
    _database = environ.Env.db_url_config(text("DATABASE_URL"))
    _database["OPTIONS"] = {"connect_timeout": 5} | _database.get("OPTIONS", {})
    DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / environment.DATABASE_FILE,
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
    "neglectweb.accounts",  # first, so that its changepassword is found before Django's
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "neglectweb.common",
    "neglectweb.audit",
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
    "neglectweb.running.gate.GateMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "neglectweb.accounts.sessions.SignInMiddleware",
    "neglectweb.screen.lock.LockMiddleware",
    "neglectweb.accounts.rights.RightsMiddleware",
    "neglectweb.common.drafts.DraftMiddleware",
]

ROOT_URLCONF = "neglectweb.urls"
WSGI_APPLICATION = "neglectweb.wsgi.application"
CSRF_FAILURE_VIEW = "neglectweb.running.errors.out_of_date"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
DATA_UPLOAD_MAX_NUMBER_FILES = 500

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
_validators = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_validators}.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": f"{_validators}.CommonPasswordValidator"},
    {"NAME": f"{_validators}.NumericPasswordValidator"},
    {"NAME": f"{_validators}.UserAttributeSimilarityValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
SESSION_COOKIE_AGE = 24 * 3600  # how long the row is kept; the time-outs are in accounts.sessions

ACCOUNT_ADAPTER = "neglectweb.accounts.adapters.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_PRESERVE_USERNAME_CASING = False
ACCOUNT_SESSION_REMEMBER = False
# By account only, as a whole ward shares one address. Counted in the database, for all workers.
ACCOUNT_RATE_LIMITS = {"login": None, "login_failed": "5/10m/key"}
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "sign_in_limits",
        "OPTIONS": {"MAX_ENTRIES": 50_000},  # so that tries at other names cannot push one out
    }
}

SECOND_FACTOR = text("NEGLECTWEB_SECOND_FACTOR") or ("everyone" if SITE_URL else "optional")
MFA_ADAPTER = "neglectweb.accounts.adapters.SecondFactorAdapter"
MFA_SUPPORTED_TYPES = ["totp"]
MFA_TOTP_ISSUER = "neglectweb"
MFA_TOTP_TOLERANCE = 1
MFA_REAUTHENTICATION_REQUIRED = False

SOCIALACCOUNT_ADAPTER = "neglectweb.accounts.adapters.ProviderAdapter"
OIDC_TRUST_EMAIL = text("NEGLECTWEB_OIDC_TRUST_EMAIL") == "true"
OIDC_PROVIDER = ""
if _issuer := text("NEGLECTWEB_OIDC_ISSUER"):
    OIDC_PROVIDER = text("NEGLECTWEB_OIDC_NAME") or "your hospital account"
    _provider = {
        "provider_id": "hospital",
        "name": OIDC_PROVIDER,
        "client_id": text("NEGLECTWEB_OIDC_CLIENT_ID"),
        "secret": text("NEGLECTWEB_OIDC_CLIENT_SECRET"),
        "settings": {
            "server_url": _issuer.rstrip("/"),
            "oauth_pkce_enabled": True,
            # Or the next person at a shared device would get in on the provider's own session.
            "auth_params": {"prompt": "login"},
        },
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider]}}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "neglectweb.running.logs.Formatter"}},
    "handlers": {"errors": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["errors"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "gunicorn.http.wsgi": {"level": "ERROR"},  # it warns at every HEAD request
    },
}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "script-src": ["'self'"],
        "form-action": None if OIDC_PROVIDER else ["'self'"],  # a provider redirects where it likes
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
TIME_ZONE = environment.time_zone()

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
FILE_UPLOAD_PERMISSIONS = 0o600  # of the collected files
WHITENOISE_IMMUTABLE_FILE_TEST = "."
STATIC_COLLECTED = STATIC_ROOT.with_suffix(".collected")
WHITENOISE_USE_FINDERS = not STATIC_COLLECTED.exists()  # until `serve` has compressed them

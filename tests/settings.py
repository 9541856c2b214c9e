import atexit
import os
import shutil
import tempfile

os.environ["EYEWEB_DATA_DIR"] = tempfile.mkdtemp(prefix="eyeweb-test-")
atexit.register(shutil.rmtree, os.environ["EYEWEB_DATA_DIR"], ignore_errors=True)
# Tests must never reach the developer's own installation.
for name in ("DATABASE_URL", "REDIS_URL", "EYEWEB_URL", "EYEWEB_S3_URL"):
    os.environ.pop(name, None)
# Playwright keeps an event loop running, which Django takes for asynchronous code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from eyeweb.settings import *  # noqa: E402, F403

BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

"""The backups in installations/, which every later release must open whole. Never change or remove one.

To add this release's: python -m tests.operations.stored
"""

import csv
import hashlib
import json
import os
from pathlib import Path

STORED = Path(__file__).parent / "installations"
PASSWORD = "a stored password"

LISTS = {
    "/api/people/": ("id", "username", "is_staff", "is_active"),
    "/api/jobs/": ("id", "kind", "title", "status", "created"),
    "/api/datasets/": ("id", "name", "image_count", "role"),
    "/api/runs/": ("id", "method", "status", "created"),
    "/api/datasets/{datasets}/members/": ("user", "role"),
    "/api/datasets/{datasets}/images/": ("id", "path", "width", "subject", "tags", "excluded"),
    "/api/datasets/{datasets}/versions/": ("name", "author", "created"),
    "/api/datasets/{datasets}/labellings/": ("name", "author"),
    "/api/datasets/{datasets}/trainings/": ("status", "model", "runs"),
    "/api/images/{images}/history/": ("revision", "left", "right", "left_state", "origin", "author", "created"),
    "/api/imports/{imports}/problems/": ("file", "cause"),
}
TABLES = (
    "/api/datasets/{datasets}/export/",
    "/api/datasets/{datasets}/export/?version=imported",
    "/api/runs/{runs}/predictions/",
    "/api/runs/{rival}/predictions/",
)
FILES = ("/api/trainings/{trainings}/model/", "/api/crops/{crops}/file/")


def contents(fetch, ids):
    """What an installation holds, as its API tells it. `fetch` gives the body at a URL."""

    def body(url):
        return fetch(url.format(**ids))

    return {
        **{
            url: [[row[key] for key in keys] for row in json.loads(body(url))["results"]] for url, keys in LISTS.items()
        },
        **{url: [row[:5] for row in csv.reader(body(url).decode().splitlines()[1:])] for url in TABLES},
        **{url: hashlib.sha256(body(url)).hexdigest() for url in FILES},
        "accuracy": json.loads(body("/api/runs/{rival}/"))["scores"]["accuracy"]["worst"],
    }


def store_this_release():
    from django.conf import global_settings, settings
    from rest_framework.test import APIClient

    from eyeweb import __version__
    from eyeweb.accounts.people import account_named
    from eyeweb.jobs.models import Job
    from eyeweb.operations.backup import back_up
    from tests.operations.sample import make_sample

    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS  # a real installation lacks the quick one
    owner, api = account_named("owner"), APIClient(SERVER_NAME="localhost")
    owner.set_password(PASSWORD)
    owner.save()
    api.force_login(owner)
    ids = make_sample(api)
    api.post(f"/api/datasets/{ids['datasets']}/members/", {"user": account_named("viewer").username, "role": "viewer"})
    stopped = api.post("/api/runs/", {"dataset": ids["datasets"], "method": "truth+kothari-mitchell"}).json()
    api.post(f"/api/jobs/{stopped['job']}/cancel/")
    assert not Job.objects.filter(status="failed").exists()
    record = {
        "ids": ids | {"stopped": stopped["job"]},
        "contents": contents(lambda url: b"".join(api.get(url)), ids),
    }
    STORED.mkdir(exist_ok=True)
    (STORED / f"{__version__}.json").write_text(json.dumps(record) + "\n")
    back_up(STORED / f"{__version__}.zip")


if __name__ == "__main__":
    from eyeweb import startup

    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    startup.start_django()
    startup.migrate()
    store_this_release()

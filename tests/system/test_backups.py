"""Backups through the real commands: old ones still open, and new ones move a working installation elsewhere."""

import json
import subprocess
import zipfile

import httpx
import pytest

from tests.operations.stored import PASSWORD, STORED, contents
from tests.server import Server
from tests.system import workload
from tests.system.lab import Lab, open_lab
from tests.system.services import Postgres, Redis, Seaweed


@pytest.fixture(scope="module")
def services():
    with Postgres() as postgres, Redis() as redis:
        yield postgres, redis


@pytest.fixture
def s3():
    with Seaweed() as running:
        yield running


def check_stored(server, backup):
    record = json.loads(backup.with_suffix(".json").read_text())
    with httpx.Client(base_url=server.url, trust_env=False, verify=False) as browser:
        csrf = browser.get("/login/").cookies["csrftoken"]
        browser.post("/login/", data={"username": "owner", "password": PASSWORD, "csrfmiddlewaretoken": csrf})
        assert contents(lambda url: browser.get(url).raise_for_status().content, record["ids"]) == record["contents"]
    # Its images and its trained model still work, and new rows find free ids.
    server.api, ids = server.client("owner"), record["ids"]
    model = server.api.get(f"/api/trainings/{ids['trainings']}/").json()["model"]
    run = server.api.post("/api/runs/", json={"dataset": ids["datasets"], "method": f"heatmap-net+{model}"}).json()
    server.api.post(f"/api/jobs/{ids['stopped']}/retry/")
    for job in (run["job"], ids["stopped"]):
        server.finished(f"/api/jobs/{job}/")


@pytest.mark.parametrize("backup", sorted(STORED.glob("*.zip")), ids=lambda backup: backup.stem)
def test_a_stored_installation_opens_whole(backup, tmp_path):
    server = Server(tmp_path, "--workers", "1")
    server.run("manage", "restore", backup)
    with server:
        check_stored(server, backup)


def test_a_backup_taken_during_work_moves_from_sqlite_to_postgres(services, tmp_path):
    backup = tmp_path / "backup.zip"
    with open_lab(tmp_path / "old", "embedded", workers=1) as old, workload.editors(old)[0] as editor:
        dataset = old.upload(workload.archive(200))
        expected = workload.start_run(old, dataset, "specks")
        expected.wait()
        run = workload.start_run(old, dataset, "specks(pause_ms=25)").under_way()
        editor.acknowledged, before = {}, editor.acknowledged
        old.run("manage", "backup", backup)
        predictions, saved_meanwhile = expected.outcome(), len(editor.acknowledged)
    assert saved_meanwhile and not editor.errors
    assert backup.stat().st_mode & 0o077 == 0

    new = Lab(tmp_path / "new", 2, *services)
    new.run("manage", "restore", backup)
    new.start()
    try:
        new.api = httpx.Client(base_url=new.url, headers=old.api.headers, trust_env=False, verify=False)
        run.lab = editor.lab = new
        editor.acknowledged = before
        assert run.wait()["status"] == "done"
        assert run.outcome() == predictions
        assert before and not editor.lost()
        history = new.get(f"{editor.url}history/")["results"]
        assert new.get(editor.url)["label"]["revision"] == history[0]["revision"]
        new.upload(workload.archive(8))
    finally:
        new.stop()


def test_workers_that_share_only_s3_do_all_kinds_of_work(services, s3, tmp_path):
    stored = max(STORED.glob("*.zip"))
    lab = Lab(tmp_path, 1, *services, EYEWEB_S3_URL=s3.url)
    lab.run("manage", "restore", stored)
    lab.start()
    try:
        check_stored(lab, stored)
        restored = s3.names()
        dataset = lab.upload(workload.archive(8))
        for job in (workload.start_run(lab, dataset, "specks"), workload.start_training(lab, dataset, 1)):
            assert job.wait()["status"] == "done"
            assert len(job.outcome()) >= 8
        lab.finished(f"/api/crops/{lab.post(f'/api/datasets/{dataset}/crops/')['id']}/")
        lab.run("manage", "backup", tmp_path / "backup.zip")
        names = zipfile.ZipFile(tmp_path / "backup.zip").namelist()
        assert {name.replace("lab/", "files/", 1) for name in s3.names()} <= set(names)
        lab.api.delete(f"/api/datasets/{dataset}/")
        assert s3.names() == restored
        # A machine keeps its own copy of a model that it has run, and of nothing else.
        assert {file.suffix for file in tmp_path.glob("*/files/**/*") if file.is_file()} == {".onnx"}
    finally:
        lab.stop()


def test_a_bad_restore_says_why_and_changes_nothing(tmp_path):
    server, good = Server(tmp_path), max(STORED.glob("*.zip"))

    def refusal(file):
        command = [*server.command, "manage", "restore", file]
        done = subprocess.run(command, env=server.env, cwd=server.cwd, capture_output=True, text=True)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
        return done.stderr

    def altered(name, data):
        with zipfile.ZipFile(good) as source, zipfile.ZipFile(tmp_path / "altered.zip", "w") as copy:
            for entry, content in ({entry: source.read(entry) for entry in source.namelist()} | {name: data}).items():
                copy.writestr(entry, content)
        return tmp_path / "altered.zip"

    assert "newer" in refusal(altered("manifest.json", '{"version": "99", "migrations": [["jobs", "9999_later"]]}'))
    assert "outside" in refusal(altered("files/datasets/../../secret-key", "known"))
    assert "altered.zip is damaged" in refusal(altered("tables/datasets.Image.jsonl", '["id"]\n'))
    server.run("manage", "restore", good)
    assert "in use" in refusal(good)

"""The whole loop and a sample of faults, on both set-ups. benchmarks/speed/faults.py has the full list."""

import pytest

from eyeweb.vision import evaluate
from tests.support import faces_zip
from tests.system import workload
from tests.system.lab import SET_UPS, open_lab
from tests.system.trial import DISK_FULL, KINDS, Trial

pytestmark = pytest.mark.skipif("sys.platform != 'linux'", reason="the faults use Linux's limits on other processes")


@pytest.fixture(scope="module", params=SET_UPS)
def lab(request, tmp_path_factory):
    impatient = {"EYEWEB_LEASE_SECONDS": "2", "EYEWEB_SECONDS_PER_IMAGE": "1"}
    with open_lab(tmp_path_factory.mktemp("lab"), request.param, **impatient) as opened:
        yield opened


@pytest.fixture(scope="module")
def trial(lab):
    return Trial(lab, images=600, epochs=2)


@pytest.fixture
def editor(lab):
    """Saves labels throughout the test. None that was acknowledged may be lost."""
    with workload.editors(lab)[0] as busy:
        yield
    assert busy.acknowledged
    assert not busy.lost()


def test_the_whole_loop_gives_the_librarys_scores_and_logs_no_complaint(lab, tmp_path):
    (archive := tmp_path / "faces.zip").write_bytes(faces_zip(4))
    dataset, method = lab.upload(archive.read_bytes()), "viola-jones+timm-barth"
    run = lab.finished(workload.start_run(lab, dataset, method).url)
    assert run["scores"]["accuracy"] == evaluate(archive, method)["accuracy"]
    assert run["scores"]["accuracy"]["worst"]["0.25"] > 0

    for image in lab.get(f"/api/datasets/{dataset}/images/")["results"]:
        lab.api.put(f"/api/images/{image['id']}/label/", json={"left": [20, 5], "right": [5, 5], "revision": 1})
    [entry] = lab.get(f"/api/datasets/{dataset}/leaderboard/")["results"]
    assert entry["scores"]["accuracy"]["worst"]["0.25"] == 0
    assert lab.api.delete(f"/api/datasets/{dataset}/").status_code == 204
    assert not [line for line in lab.log.read_text().splitlines() if "warning" in line.lower() or "ERROR" in line]
    if lab.redis:
        assert lab.redis.client().info("commandstats")["cmdstat_lpush"]["calls"] >= 2


def test_killing_the_workers_and_then_everything_changes_no_result(lab, trial, editor):
    jobs = trial.start(KINDS[::-1])
    lab.kill_workers()
    assert any(job.state()["status"] == "running" for job in jobs.values())
    lab.kill_everything()
    trial.check(jobs)


def test_messages_delivered_twice_and_restarted_servers_change_no_result(lab, trial, editor):
    jobs = trial.start(["run"])
    if lab.postgres:
        lab.restart_redis()
        lab.restart_postgres()
    lab.deliver_twice()
    trial.check(jobs)


def test_a_full_disk_refuses_uploads_and_loses_nothing(lab, trial, editor):
    jobs = trial.start(["run", "import"])
    with lab.full_disk():
        refusal = lab.api.post("/api/datasets/", files={"file": ("specks.zip", workload.archive(8))})
    assert (refusal.status_code, "disk is full" in refusal.text) == (507, True)
    trial.check(jobs, may_fail_with=DISK_FULL)


def test_one_bad_image_is_one_miss_with_a_reason(lab, trial):
    # Hanging is slow, and has nothing to do with the database.
    for fault in ["raise", "crash"] if lab.postgres else ["hang"]:
        trial.check_plug_in(fault)

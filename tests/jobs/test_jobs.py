"""The rules of chunks and leases, in one process. tests/system/ tries them on real workers."""

import errno
from collections import Counter
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import OperationalError
from django.utils import timezone

from eyeweb.jobs import control
from eyeweb.jobs.dispatch import dispatch
from eyeweb.jobs.execution import execute
from eyeweb.jobs.handler import Handler
from eyeweb.jobs.models import Chunk, Job, Pause, Worker
from eyeweb.jobs.sweeper import MAX_ATTEMPTS, bury, sweep
from eyeweb.vision.errors import BadInput
from tests.support import drain, make_dataset

MINUTE = timedelta(minutes=1)


class Counting(Handler):
    kind = "counting"
    committed = Counter()
    meanwhile = []  # what happens during the next calls of `work`

    def work(self, chunk):
        if self.meanwhile:
            self.meanwhile.pop(0)(chunk)
        return chunk.payload["number"]

    def commit(self, chunk, result):
        self.committed[result] += 1
        if chunk.payload.get("ask"):
            control.wait_for_input(chunk.job)


@pytest.fixture(autouse=True)
def _forget():
    Counting.committed.clear()
    Counting.meanwhile.clear()


@pytest.fixture
def worker(db):
    return Worker.objects.create(lease=uuid4(), host="here", pid=1, seen=timezone.now())


def start(owner, count=1, name="Faces", **payload):
    work = [({"number": number, **payload}, 1) for number in range(count)]
    return control.start_job("counting", f"Counting {name}", make_dataset(owner, 0, name=name), owner, work)


def raising(error):
    def act(chunk):
        raise error

    return act


def state(job):
    job.refresh_from_db()
    return job.status, job.done


def expire():
    Chunk.objects.exclude(deadline=None).update(deadline=timezone.now() - MINUTE)


def test_a_message_delivered_during_and_after_its_work_counts_once(owner):
    job = start(owner)
    chunk_id = job.chunks.get().pk
    Counting.meanwhile.append(lambda chunk: execute(chunk_id, uuid4()))
    execute(chunk_id, uuid4())
    execute(chunk_id, uuid4())
    assert (state(job), Counting.committed) == (("done", 1), {0: 1})


def test_a_worker_that_lost_its_lease_cannot_commit(owner, worker):
    job = start(owner)
    Counting.meanwhile.append(lambda chunk: (expire(), sweep()))
    execute(job.chunks.get().pk, worker.lease)
    assert (job.chunks.get().state, Counting.committed) == ("sent", {})
    drain()
    assert (state(job), Counting.committed) == (("done", 1), {0: 1})


def test_a_cancelled_job_goes_on_from_where_it_stopped(api, owner):
    job = start(owner, 3)
    Counting.meanwhile += [lambda chunk: None, lambda chunk: api.post(f"/api/jobs/{job.pk}/cancel/")]
    drain()
    assert state(job) == ("cancelled", 1)
    assert api.post(f"/api/jobs/{job.pk}/retry/").json()["status"] == "queued"
    assert api.post(f"/api/jobs/{job.pk}/retry/").status_code == 400
    drain()
    assert (state(job), Counting.committed) == (("done", 3), {0: 1, 1: 1, 2: 1})


def test_a_job_cancelled_at_its_question_asks_again_when_retried(owner):
    job = start(owner, ask=True)
    drain()
    control.cancel(job)
    control.retry(job)
    assert state(job) == ("needs_input", 1)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (BadInput("a.png is not an image."), "a.png is not an image."),
        (OSError(errno.ENOSPC, "No space left on device", "/srv/private/a.png"), "No space left on device."),
        (ValueError("odd\0 \udc80"), "ValueError: odd ?"),
    ],
)
def test_a_job_fails_with_its_cause(api, owner, error, cause):
    job = start(owner)
    Counting.meanwhile.append(raising(error))
    drain()
    assert (state(job), job.error) == (("failed", 0), cause)
    assert cause in api.get("/jobs/").text


def test_trouble_with_the_database_is_not_the_jobs_fault(owner, worker):
    job = start(owner)
    Counting.meanwhile.append(raising(OperationalError()))
    with pytest.raises(OperationalError):
        drain()
    expire()
    sweep()
    drain()
    assert state(job) == ("done", 1)


def test_a_chunk_that_keeps_taking_workers_down_fails_its_job(owner, worker):
    job = start(owner)
    for _ in range(MAX_ATTEMPTS):
        assert state(job)[0] != "failed"
        Counting.meanwhile.append(raising(SystemExit()))
        with pytest.raises(SystemExit):
            drain()
        expire()
        sweep()
    assert state(job)[0] == "failed"
    assert "cut short" in job.error


def test_a_worker_known_to_be_dead_is_not_waited_for(owner, worker):
    job, dead = start(owner), Worker.objects.create(lease=uuid4(), host="here", pid=2, seen=timezone.now())
    Counting.meanwhile.append(raising(SystemExit()))
    with pytest.raises(SystemExit):
        execute(job.chunks.get().pk, dead.lease)
    sweep()
    assert job.chunks.get().state == "running"
    bury([dead])
    sweep()
    assert job.chunks.get().state == "sent"


def test_a_small_job_passes_another_persons_many_large_ones(owner, worker, django_user_model):
    for _ in range(5):
        start(owner, 50)
    dispatch()
    small, turns = start(django_user_model.objects.create_user("ada"), 2), 0
    while state(small)[0] != "done":
        execute(Chunk.objects.filter(state="sent").earliest("deadline", "pk").pk, worker.lease)
        dispatch()
        turns += 1
    assert turns <= 6


def test_nothing_is_sent_during_a_pause_and_a_forgotten_pause_ends(owner, worker):
    job = start(owner)
    Pause.objects.create(deadline=timezone.now() + MINUTE)
    sweep()
    assert job.chunks.get().state == "waiting"
    Pause.objects.update(deadline=timezone.now() - MINUTE)
    sweep()
    assert job.chunks.get().state == "sent"


def test_the_jobs_page_says_when_no_worker_is_alive(api, worker):
    assert "here:1" in api.get("/jobs/").text
    Worker.objects.update(seen=timezone.now() - MINUTE)
    assert "No worker is alive" in api.get("/jobs/").text


def test_other_peoples_jobs_are_counted_but_never_named(api, django_user_model, worker):
    ada = django_user_model.objects.create_user("secret-ada")
    control.fail(start(ada, name="secret-set"), "secret.png is broken.")
    start(ada, name="secret-set")
    assert Job.objects.count() == 2
    assert "taking turns with 1 " in api.get("/jobs/").text
    assert not [url for url in ("/jobs/", "/api/jobs/", "/api/workers/") if "secret" in api.get(url).text]

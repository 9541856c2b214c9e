"""A whole installation on either set-up, and the faults that can strike it. It touches only its own processes."""

import os
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from tests.server import Server, until
from tests.system import specks
from tests.system.services import Postgres, Redis

SET_UPS = ("embedded", "postgres+redis")
ROOT = Path(__file__).parents[2]

SEND_AGAIN = """
from eyeweb.celery import run_chunk
from eyeweb.jobs.models import Chunk
for pk in Chunk.objects.order_by("pk").values_list("pk", flat=True)[:20]:
    for copy in (pk - 1, pk, pk):
        run_chunk.delay(copy)
"""


@contextmanager
def open_lab(folder, set_up, workers=2, **env):
    with ExitStack() as stack:
        services = [stack.enter_context(each) for each in (Postgres(), Redis())] if set_up != "embedded" else []
        yield stack.enter_context(Lab(folder, workers, *services, **env))


class Lab(Server):
    """With Redis it is laid out as docker-compose.yml is: `serve --workers 0`, and `worker` beside it."""

    def __init__(self, folder, workers, postgres=None, redis=None, **env):
        self.workers, self.postgres, self.redis, self.worker_process = workers, postgres, redis, None
        specks.install(folder / "plug-ins")
        env["PYTHONPATH"] = os.pathsep.join(map(str, [folder / "plug-ins", ROOT]))
        if postgres:
            env |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        super().__init__(folder, "--no-demo", "--workers", "0" if redis else str(workers), **env)

    def __enter__(self):
        self.start()
        self.sign_up()
        return self

    def start(self):
        super().start()
        if self.redis:
            # With S3, the workers share no folder with the web server, as on another machine.
            apart = {"EYEWEB_DATA_DIR": str(self.folder / "elsewhere")} if "EYEWEB_S3_URL" in self.env else {}
            with self.log.open("a") as log:
                command = [*self.command, "worker", "--processes", str(self.workers)]
                self.worker_process = subprocess.Popen(command, env=self.env | apart, stdout=log, stderr=log)
        return self

    def stop(self):
        if self.worker_process:
            self.worker_process.terminate()
            self.worker_process.wait(20)
        super().stop()

    def post(self, url, **body):
        return self.api.post(url, **body).raise_for_status().json()

    def get(self, url, **query):
        return self.api.get(url, params=query).raise_for_status().json()

    def page(self, url):
        cookies = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in self.cookies)
        return self.api.get(url, headers={"Cookie": cookies}).raise_for_status().text

    def processes(self):
        parents = [psutil.Process(started.pid) for started in (self.process, self.worker_process) if started]
        return parents + [child for parent in parents for child in parent.children(recursive=True)]

    def live_workers(self):
        listed = {int(worker["name"].rpartition(":")[2]) for worker in self.get("/api/workers/")["results"]}
        return [process for process in self.processes() if process.pid in listed and _is_alive(process)]

    def kill_workers(self, choose=list):
        _kill(choose(until(self.live_workers)))

    def kill_everything(self):
        _kill(doomed := self.processes())
        for started in filter(None, [self.process, self.worker_process]):
            started.wait()
        until(lambda: not any(map(_is_alive, doomed)))
        if self.postgres:
            self.restart_postgres()
            self.restart_redis()
        self.start()

    def restart_redis(self):
        self.redis.stop()
        time.sleep(0.5)
        self.redis.start()

    def restart_postgres(self):
        self.postgres.stop()
        self.postgres.start()

    def deliver_twice(self):
        self.run("manage", "shell", "--command", SEND_AGAIN)

    @contextmanager
    def full_disk(self, seconds=1):
        """For at least that long, no process of the server can write to any file."""
        self._limit_files(0)
        yield
        time.sleep(seconds)
        self._limit_files(psutil.RLIM_INFINITY)

    def _limit_files(self, size):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def _kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()

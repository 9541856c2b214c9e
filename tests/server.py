"""A real `eyeweb serve`, with real workers, for browser and system tests and the speed scripts."""

import io
import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

USER, PASSWORD = "tester", "a long test password"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(condition, seconds=90, interval=0.05):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s: {condition}"
        time.sleep(interval)
    return value


class Server:
    def __init__(
        self, folder, *options, command=(sys.executable, "-m", "eyeweb.cli"), cwd=Path(__file__).parents[1], **env
    ):
        self.folder, self.options, self.command, self.cwd = Path(folder), options, command, cwd
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO_")}
        self.env |= {"EYEWEB_DATA_DIR": str(self.folder / "data"), **env}
        self.log = self.folder / "serve.log"

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        with self.log.open("a") as log:
            arguments = [*self.command, "serve", "--port", str(self.port), *self.options]
            self.process = subprocess.Popen(arguments, env=self.env, cwd=self.cwd, stdout=log, stderr=log)
        until(self._ready, interval=0.02)
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait(20)

    def run(self, *arguments):
        """The output of another `eyeweb` command on the same installation."""
        done = subprocess.run([*self.command, *arguments], env=self.env, cwd=self.cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @property
    def first_link(self):
        return re.findall(r"http\S+/join/\S+", self.log.read_text())[-1]

    def sign_up(self):
        """Create the first account. Returns its cookies, and sets `api`."""
        with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as browser:
            form = browser.get(self.first_link)
            fields = {"username": USER, "password1": PASSWORD, "password2": PASSWORD}
            browser.post(form.url, data={**fields, "csrfmiddlewaretoken": browser.cookies["csrftoken"]})
            self.cookies = [{"name": name, "value": value, "url": self.url} for name, value in browser.cookies.items()]
        self.api = self.client(USER)
        return self.cookies

    def client(self, user):
        headers = {"Authorization": f"Token {self.run('token', user).strip()}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def upload(self, data, name="Faces", file="faces.zip"):
        """Import an archive's bytes, and return the dataset's id."""
        created = self.api.post("/api/datasets/", data={"name": name}, files={"file": (file, io.BytesIO(data))})
        assert created.is_success, created.text
        return self.finished(f"/api/datasets/{created.json()['id']}/")["id"]

    def finished(self, url, status="done", seconds=180):
        def answer():
            body = self.api.get(url).json()
            return body["status"] not in ("queued", "running") and body

        body = until(answer, seconds)
        assert body["status"] == status, body
        return body

    def _ready(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return httpx.get(f"{self.url}/healthz", trust_env=False, verify=False).is_success
        except httpx.TransportError:
            return False

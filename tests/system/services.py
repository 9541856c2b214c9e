"""Real PostgreSQL, Redis and S3 servers, each on a free loopback port with a folder of its own."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import boto3
import psycopg
import redis
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from eyeweb.s3 import s3_options
from tests.server import free_port, until


class NotInstalled(Exception):
    pass


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    if found := shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None):
        return str(found)
    raise NotInstalled(f"{name} is not installed")


class Service:
    user = None
    stop_signal = signal.SIGKILL
    not_ready = ()

    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="eyeweb-service-")), free_port()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, user=self.user, stdout=log, stderr=log)
        until(self._ready)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(30)

    def _ready(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        try:
            self.probe()
        except self.not_ready:
            return False
        return True


class Postgres(Service):
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    stop_signal = signal.SIGQUIT  # as in a crash: the next start has to recover from its log
    not_ready = psycopg.OperationalError

    def __init__(self):
        self.initdb, self.postgres = program("initdb"), program("postgres")

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=eyeweb", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run(
            [self.initdb, *options, "data"], cwd=self.folder, user=self.user, check=True, capture_output=True
        )

    def command(self):
        return [self.postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def probe(self):
        psycopg.connect(self.url("postgres")).close()

    def url(self, name):
        return f"postgres://eyeweb@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"eyeweb_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Service):
    """It saves nothing, so it always starts empty."""

    not_ready = (OSError, redis.ConnectionError)

    def __init__(self):
        self.server = program("redis-server")

    def command(self):
        return [self.server, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def probe(self):
        socket.create_connection(("127.0.0.1", self.port)).close()  # the client would wait between its own tries
        with self.client() as client:
            client.ping()

    def client(self):
        return redis.Redis.from_url(self.url)

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


class Seaweed(Service):
    not_ready = (BotoCoreError, ClientError)

    def __init__(self):
        self.weed = program("weed")

    def prepare(self):
        self.url = f"http://key:secret%2F1@127.0.0.1:{self.port}/faces/lab"
        (self.folder / "s3.json").write_text(
            '{"identities": [{"name": "lab", "actions": ["Admin", "Read", "Write", "List"],'
            ' "credentials": [{"accessKey": "key", "secretKey": "secret/1"}]}]}'
        )

    def command(self):
        ports = [
            f"-{part}.port{kind}={free_port()}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")
        ]
        s3 = ["-s3", "-s3.config=s3.json", f"-s3.port={self.port}", f"-s3.port.grpc={free_port()}"]
        s3 += ["-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"]
        small = ["-master.volumeSizeLimitMB=64", "-volume.max=16", "-master.telemetry=false"]
        return [self.weed, "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", *ports, *s3, *small]

    def probe(self):
        if not self.client().list_buckets()["Buckets"]:
            self.client().create_bucket(Bucket="faces")
        self.client().put_object(Bucket="faces", Key="ready", Body=b"yes")

    def client(self):
        options = s3_options(self.url)
        return boto3.client(
            "s3",
            endpoint_url=options["endpoint_url"],
            region_name=options["region_name"],
            aws_access_key_id=options["access_key"],
            aws_secret_access_key=options["secret_key"],
            config=Config(retries={"max_attempts": 0}, proxies={}),
        )

    def names(self):
        return [
            item["Key"] for item in self.client().list_objects_v2(Bucket="faces", Prefix="lab/").get("Contents", [])
        ]

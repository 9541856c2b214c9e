import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from eyeweb.s3 import s3_options
from eyeweb.vision.errors import BadInput
from tests.server import Server

ROOT = Path(__file__).parents[2]


def test_the_settings_for_https_pass_djangos_deployment_check(tmp_path):
    server = Server(tmp_path, EYEWEB_URL="https://eyes.example")
    assert "no issues" in server.run("manage", "check", "--deploy", "--fail-level", "WARNING")
    assert (tmp_path / "data" / "secret-key").stat().st_mode & 0o077 == 0


def test_commands_that_race_on_a_new_folder_agree(tmp_path):
    server, script = Server(tmp_path), "print(settings.SECRET_KEY, User.objects.count())"
    command = ["manage", "shell", "-v0", "--command", f"from django.conf import settings; {script}"]
    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(lambda _: server.run(*command), range(3)))) == 1


def test_every_environment_variable_is_documented():
    source = "".join(file.read_text() for file in [*ROOT.glob("eyeweb/**/*.py"), ROOT / "docker-compose.yml"])
    limits = {f"EYEWEB_{name}" for name in re.findall(r'_limit\("(\w+)"', source)}
    used = {*re.findall(r"\b(?:EYEWEB_[A-Z0-9_]+|DATABASE_URL|REDIS_URL)\b", source), *limits}
    assert used <= set(re.findall(r"\w+", "".join(page.read_text() for page in ROOT.glob("docs/*.md"))))


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not installed")
def test_the_compose_file_is_valid_and_has_no_default_password(tmp_path):
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    command = ["docker-compose", "config", "--quiet"]
    assert "EYEWEB_DB_PASSWORD" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    (tmp_path / ".env").write_text("EYEWEB_DB_PASSWORD=chosen\n")
    subprocess.run(command, cwd=tmp_path, check=True)


def test_an_s3_address_gives_its_parts_and_needs_keys():
    options = s3_options("https://key:a%2Fb@s3.example:9000/faces/our/lab?region=eu-west-1")
    assert list(options.values())[:6] == ["https://s3.example:9000", "key", "a/b", "faces", "our/lab", "eu-west-1"]
    with pytest.raises(BadInput, match="EYEWEB_S3_URL"):
        s3_options("https://s3.example/faces")

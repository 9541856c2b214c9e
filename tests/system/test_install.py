"""The package works away from its checkout."""

import shutil
import signal
import site
import subprocess
import sys
import venv
from pathlib import Path

import psutil
import pytest

from tests.server import Server, until

ROOT = Path(__file__).parents[2]


def installed(folder, requirement):
    """The `eyeweb` command of a new environment that borrows only the dependencies from this one."""
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    packages = next(folder.glob("lib/python*/site-packages"))
    # A path in a .pth file is not searched for more of them, so the editable install stays out of sight.
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    subprocess.run([python, "-m", "pip", "install", "--force-reinstall", *options, requirement], check=True, cwd=folder)
    return [str(folder / "bin" / "eyeweb")]


def test_a_wheel_serves_the_demo_and_ctrl_c_stops_every_process(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    command = installed(tmp_path / "env", next(tmp_path.glob("*.whl")))
    with Server(tmp_path, command=command, cwd=tmp_path) as server:
        server.sign_up()
        demos = server.api.get("/api/datasets/").json()["results"]
        assert [demo["name"].split()[0] for demo in demos] == ["Synthetic", "Synthetic"]
        for demo in demos:
            board = until(
                lambda demo=demo: server.api.get(f"/api/datasets/{demo['id']}/leaderboard/").json()["results"], 180, 0.3
            )
            assert board[0]["scores"]["accuracy"]["worst"]["0.25"] > 0.5
        assert server.api.get("/api/methods/").json()["suites"]
        assert all(server.api.get(path).is_success for path in ("/login/", "/static/js/page.js", "/api/docs/"))

        processes = psutil.Process(server.process.pid).children(recursive=True)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(20) == 0
        assert len(processes) >= 3
        until(lambda: not any(child.is_running() and child.status() != "zombie" for child in processes), 10)


@pytest.mark.skipif(not (ROOT / ".git").exists() or not shutil.which("git"), reason="this is not a git checkout")
def test_an_install_from_git_serves(tmp_path):
    with Server(
        tmp_path, "--no-demo", command=installed(tmp_path / "env", f"git+{ROOT.as_uri()}"), cwd=tmp_path
    ) as server:
        server.sign_up()
        assert server.api.get("/api/datasets/").json()["results"] == []

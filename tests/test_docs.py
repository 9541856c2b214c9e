"""The manual's `sh` and `python` examples run as written. Those that need minutes or outside data are `console`."""

import io
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support import face, faces_zip

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
INTERPRETERS = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}


def examples(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_the_examples_run(page, server, tmp_path):
    (tmp_path / "faces.zip").write_bytes(faces_zip(12))
    (tmp_path / "photo.png").write_bytes(face(0)[0])
    zipfile.ZipFile(io.BytesIO(faces_zip(12))).extractall(tmp_path / "faces")
    env = server.env | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "URL": server.url,
        "TOKEN": server.api.headers["Authorization"].split()[1],
    }
    for language, code in examples(page):
        done = subprocess.run([*INTERPRETERS[language], code], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []

"""Real faces and label files, which may not be redistributed and so live outside the repository."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("EYEWEB_SHARED", Path(__file__).parents[2] / "shared"))
BIOID = "data/bioid/BioID-FaceDatabase-V1.2.tar.bz2"
LONDON = "data/london/london-neutral-front.zip"


def shared(name):
    """The path of a shared file; the test is skipped when it is absent."""
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"{name} is not in EYEWEB_SHARED ({SHARED})")
    return path

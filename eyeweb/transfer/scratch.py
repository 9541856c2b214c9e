"""What one step of an import leaves for the next, which may run on another machine."""

import json
import uuid
from typing import Any

from eyeweb.datasets.storage import read_file, write_file
from eyeweb.transfer.models import Import


def put(task: Import, content: object) -> str:
    """Under a new name each time, so that a step which runs twice cannot mix its two results."""
    name = uuid.uuid4().hex
    write_file(f"{task.scratch}/{name}", json.dumps(content).encode())
    return name


def get(task: Import, name: str) -> Any:
    return json.loads(read_file(f"{task.scratch}/{name}"))

"""Arrays in, numbers out: everything that needs neither Django nor Celery."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eyeweb.vision.evaluation import evaluate
    from eyeweb.vision.locating import locate
    from eyeweb.vision.reading.dataset import load_dataset

__all__ = ["evaluate", "load_dataset", "locate"]

_HOMES = {"evaluate": "evaluation", "load_dataset": "reading.dataset", "locate": "locating"}


def __getattr__(name: str) -> object:
    """On first use, so that importing one submodule does not load them all."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(f"{__name__}.{_HOMES[name]}"), name))

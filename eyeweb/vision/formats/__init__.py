"""Label files, one format a module.

A format that is read has `recognises(document)` and `read(document)`, which yields `Marks`. One that is written has
`write(samples)`, which yields text. Modules are imported on first use.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple


class Format(NamedTuple):
    title: str
    module: str
    suffixes: tuple[str, ...]
    one_file_an_image: bool = False
    written_as: str = ""
    """The name of its export, if it has one."""

    @property
    def code(self) -> ModuleType:
        return import_module(f"{__name__}.{self.module}")


# A file goes to the first format that has its suffix and recognises it.
FORMATS = {
    "bioid": Format("BioID .eye", "bioid", (".eye",), one_file_an_image=True, written_as="*.eye"),
    "pts": Format(".pts and .tem", "landmarks", (".pts", ".tem"), one_file_an_image=True),
    "coco": Format("COCO keypoints", "coco", (".json",), written_as="keypoints.json"),
    "cvat": Format("CVAT XML", "cvat", (".xml",), written_as="annotations.xml"),
    "labelme": Format("LabelMe", "labelme", (".json",), one_file_an_image=True),
    "label-studio": Format("Label Studio JSON", "label_studio", (".json", ".csv"), written_as="tasks.json"),
    "csv": Format("Label CSV", "table", (".csv", ".tsv", ".tab", ".txt", ".xlsx"), written_as="labels.csv"),
}
WRITTEN = sorted((name for name, kind in FORMATS.items() if kind.written_as), key=lambda name: name != "csv")

_SUFFIXES = tuple({suffix for kind in FORMATS.values() for suffix in kind.suffixes})


def is_label_file(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)

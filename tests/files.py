"""Small datasets, written as people's files."""

import io
import itertools
import tarfile
import zipfile

from PIL import Image

HEADER = "image,left_x,left_y,right_x,right_y\n"
_shades = itertools.count()


def image(width=100, height=80, kind="PNG"):
    """Each differs from the last, so that none is reported as a duplicate."""
    picture, buffer, number = Image.new("L", (width, height)), io.BytesIO(), next(_shades)
    picture.paste(number * 7 % 256, (0, 0, 8, 8))
    picture.paste(number // 256 * 7 % 256, (8, 0, 16, 8))
    picture.save(buffer, kind)
    return buffer.getvalue()


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, compression=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(_bytes(content))
            archive.addfile(entry, io.BytesIO(_bytes(content)))
    return buffer.getvalue()


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(_bytes(content))
    return folder


def points(dataset):
    return {sample.path: sample.label.points for sample in dataset if sample.label.labelled}


def problems(read):
    return "\n".join(map(str, read.report.problems))

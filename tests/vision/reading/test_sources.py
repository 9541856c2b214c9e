import gzip
import io
import random
import stat
import subprocess
import sys
import tarfile
import zipfile

import pytest

from eyeweb.vision import limits, load_dataset
from eyeweb.vision.errors import BadInput
from eyeweb.vision.reading.sources import files_in, read
from tests.files import image, points, problems, tarred, written, zipped

FILES = {"set/1/a.png": image(), "set/1/a.eye": "60 30 20 30", "set/2/a.png": image(), "set/2/a.eye": "70 30 20 30"}
POINTS = {"1/a.png": (60, 30, 20, 30), "2/a.png": (70, 30, 20, 30)}


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz", "zip", "folder"])
def test_every_container_gives_the_same_dataset(load, tmp_path, compression):
    files = FILES | {"__MACOSX/set/1/._a.png": "x", ".DS_Store": "x", "set/Thumbs.db": "x"}
    if compression == "folder":
        dataset = load_dataset(written(tmp_path, files))
    else:
        dataset = load(zipped(files) if compression == "zip" else tarred(files, compression), "misnamed.bin")
    assert points(dataset) == POINTS
    assert not problems(dataset)
    assert [dataset.read(sample) for sample in dataset.samples[::-1]] == [FILES["set/2/a.png"], FILES["set/1/a.png"]]


def test_a_compressed_tar_is_read_once():
    class Counting(io.BytesIO):
        count = 0

        def read(self, size=-1):
            self.count += len(data := super().read(size))
            return data

    data = tarred({f"{n}.png": random.Random(n).randbytes(20_001) for n in range(40)}, "bz2")
    stream = Counting(data)
    assert len([read(file) for file in files_in("a.tar.bz2", stream, len(data))]) == 40
    assert stream.count < 1.1 * len(data)


def test_an_inner_archive_is_a_folder_and_deeper_ones_are_refused(load):
    inner = zipped({"a.png": image(), "deep.zip": zipped({"b.png": image()})})
    dataset = load({"images.zip": inner, "labels.tgz": tarred({"a.eye": "60 30 20 30"}, "gz"), "bad.zip": "PK?"})
    assert points(dataset) == {"images/a.png": (60, 30, 20, 30)}
    assert "images/deep.zip: Archives may lie at most 2 deep" in problems(dataset)
    assert "bad.zip: The archive is truncated or damaged" in problems(dataset)


def test_names_in_a_zip_that_does_not_state_its_encoding(load):
    data = zipped({"AAAA.png": image(), "B.png": image()})
    data = data.replace(b"AAAA.png", "éя.png".encode()).replace(b"B.png", "ü.png".encode("cp437"))
    assert [sample.path for sample in load(data)] == ["éя.png", "ü.png"]


@pytest.mark.parametrize("name", ["../a.png", "x/../../a.png", "/a.png", "C:\\a.png", "..\\a.png"])
def test_a_path_that_escapes_is_refused(load, name):
    dataset = load(tarred({name: image(), "good.png": image()}))
    assert [sample.path for sample in dataset] == ["good.png"]
    assert "leads outside the archive" in problems(dataset)


def test_links_are_refused(load):
    in_zip = zipfile.ZipInfo("link.png")
    in_zip.external_attr = stat.S_IFLNK << 16
    buffer = io.BytesIO(tarred({"good.png": image()}))
    with tarfile.open(fileobj=buffer, mode="a") as archive:
        in_tar = tarfile.TarInfo("link.png")
        in_tar.type, in_tar.linkname = tarfile.SYMTYPE, "good.png"
        archive.addfile(in_tar)
    for data in (zipped({in_zip: "good.png", "good.png": image()}), buffer.getvalue()):
        assert problems(load(data)) == "link.png: Links and special files are not followed."


@pytest.mark.parametrize("data", [zipped(FILES)[:-30], tarred(FILES)[:1024], tarred(FILES)[:1300], b"", b"words"])
def test_a_cut_archive_is_not_taken_for_a_whole_one(load, data):
    with pytest.raises(BadInput, match=r"faces\.zip: .*damaged"):
        load(data)


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_too_many_files_are_refused(load, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_FILES", 3)
    with pytest.raises(limits.TooBig, match="more than 3 files"):
        load(pack(FILES))


def test_one_huge_or_broken_file_leaves_the_rest(load, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LABEL_BYTES", 100)
    dataset = load(FILES | {"set/big.csv": "x" * 101, "set/cut.png": image()[:60], "set/notes.pdf": "x"})
    assert points(dataset) == POINTS
    assert [problem.file for problem in dataset.report.problems] == ["set/big.csv", "set/cut.png", "set/notes.pdf"]


def _tar_header(kind, size):
    entry = tarfile.TarInfo("a.png")
    entry.type, entry.size = kind, size
    return gzip.compress(tarfile.TarInfo("first.txt").tobuf() + entry.tobuf(tarfile.GNU_FORMAT) + bytes(10**6))


def _zip_that_claims(size):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.png", "x")
        archive.filelist[0].file_size = size
    return buffer.getvalue()


ENTITIES = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10 if n else "x"}">' for n in range(12))
BOMBS = {
    "may unpack to 512 MB": _zip_that_claims(10**11),
    "may unpack to": _tar_header(tarfile.REGTYPE, 10**11),
    "impossible size": _tar_header(tarfile.GNUTYPE_LONGNAME, 10**11),
    "past the limit of 100 megapixels": zipped({"a.pgm": "P5 60000 60000 255 "}),
    "XML entities are not allowed": zipped({"a.xml": f"<!DOCTYPE a [{ENTITIES}]><annotations>&e11;</annotations>"}),
    "Not valid JSON": zipped({"a.json": "[" * 10**6}),
}
UNDER_A_CAP = """
import resource, sys
from eyeweb.vision import load_dataset
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for path in sys.argv[1:]:
    try:
        load_dataset(path)
    except ValueError as error:
        print(error)
"""


def test_bombs_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    written(tmp_path, {f"{n}.zip": data for n, data in enumerate(BOMBS.values())})
    command = [sys.executable, "-c", UNDER_A_CAP, *sorted(tmp_path.iterdir())]
    done = subprocess.run(command, capture_output=True, text=True, check=True, env={"OPENBLAS_NUM_THREADS": "1"})
    for cause, line in zip(BOMBS, done.stdout.splitlines(), strict=True):
        assert cause in line

import pytest

from eyeweb.datasets.labels import save_label
from eyeweb.datasets.models import LabelVersion
from eyeweb.vision.formats import WRITTEN
from tests.files import HEADER, image

LABELS = (
    f"{HEADER[:-1]},left_state,excluded,reason,subject,split,tags\n"
    "'=1+1.png,60.123456789012345,30.0,20.0,30.0,closed,,,ann,test,dark;glasses\n"
    "x/down.png,20.0,30.0,60.0,30.0,,true,upside down,bo,,\n"
    "x/none.png,,,,,,,,,,\n"
).replace("60.123456789012345", repr(60 + 1 / 3))
FILES = {name: image() for name in ("=1+1.png", "x/down.png", "x/none.png")} | {"labels.csv": LABELS}


@pytest.mark.parametrize("to", WRITTEN)
def test_out_and_in_again_gives_the_same_dataset(upload, exported, to):
    dataset = upload(FILES).dataset
    again = upload(exported(dataset, to=to, images="true"))
    assert exported(dataset).decode() == exported(again.dataset).decode() == LABELS
    assert not again.problem_count


def test_versions_and_filters(upload, exported, owner):
    dataset = upload(FILES).dataset
    down = dataset.images.get(path="x/down.png")
    clock = save_label(down, owner, 1, left_x=21, reason="blurred", origin="placed").clock
    LabelVersion.objects.create(dataset=dataset, name="v1", clock=clock, author=owner)
    save_label(down, owner, 2, left_x=22, excluded=False, reason="")
    assert exported(dataset, version="imported").decode() == LABELS
    assert b"x/down.png,21.0,30.0,60.0,30.0,,true,blurred," in exported(dataset, version="v1")
    assert exported(dataset, subject="bo").decode() == f"{HEADER[:-1]},subject\nx/down.png,22.0,30.0,60.0,30.0,bo\n"
    assert exported(dataset, tag="dark").count(b".png") == 1


@pytest.mark.parametrize("query", ["to=yolo", "version=v9", "show=some"])
def test_a_wrong_choice_is_refused_before_the_download_starts(api, dataset, query):
    assert api.get(f"/api/datasets/{dataset.pk}/export/?{query}").status_code == 400

import numpy as np

from eyeweb.datasets.labels import save_label
from eyeweb.runs.models import Source
from eyeweb.runs.predictions import store_run
from eyeweb.runs.rows import Predictions
from tests.support import coordinates


def eyes_of(dataset):
    return np.array([image.eyes for image in dataset.images.all()])


def relabel(dataset, owner, position, eyes=None, **changes):
    image = dataset.images.get(position=position)
    points = {} if eyes is None else coordinates(np.asarray(eyes, float))
    save_label(image, owner, image.revision, origin="placed", **points, **changes)


def run_with(dataset, owner, eyes, name="mine", source=Source.UPLOAD, confidence=np.nan):
    predictions = Predictions(len(eyes))
    predictions.eyes[:], predictions.confidence[:] = eyes, confidence
    return store_run(dataset, owner, name, source, predictions)


def listed(api, dataset, query=""):
    answer = api.get(f"/api/datasets/{dataset.pk}/images/?page_size=2000&{query}")
    assert answer.status_code == 200, answer.content
    return [image["position"] for image in answer.json()["results"]]

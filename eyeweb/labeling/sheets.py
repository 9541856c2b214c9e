"""All that the editor needs to know of a few images."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User

from eyeweb.datasets.models import Dataset
from eyeweb.labeling.claims import taken
from eyeweb.labeling.faults import faults_of, in_words
from eyeweb.labeling.queues import images_at
from eyeweb.labeling.serializers import ImageSerializer, LabelSerializer
from eyeweb.labeling.suggestions import suggestion, suggestions_for


def sheets(dataset: Dataset, user: User, positions: Sequence[int], opened: datetime) -> list[dict[str, Any]]:
    images = images_at(dataset, [position for position in positions if position < dataset.image_count])
    others, faults = taken(dataset, user, positions, opened), faults_of(dataset)
    suggested = suggestions_for(dataset, images)
    return [
        record
        | {
            "label": LabelSerializer().to_representation(image),
            "suggestion": suggestion(suggested[image.position]) if image.position in suggested else None,
            "faults": in_words(faults[image.position]),
            "taken_by": others.get(image.position),
        }
        for image, record in zip(images, ImageSerializer(images, many=True).data, strict=True)
    ]

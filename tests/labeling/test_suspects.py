"""Planted mistakes among simulated labels and methods."""

import numpy as np
import pytest

from eyeweb.datasets.lifecycle import create_dataset, tick
from eyeweb.datasets.models import Image, Revision
from eyeweb.runs.models import Source
from tests.labeling.support import listed, relabel, run_with
from tests.support import coordinates

COUNT, DISTANCE = 400, 60
TRUTH = np.tile([[230.0, 150.0], [170.0, 150.0]], (COUNT, 1, 1))
WRONG = list(range(5, COUNT, 40))


def noisy(seed, spread):
    return TRUTH + np.random.default_rng(seed).normal(0, spread * DISTANCE, TRUTH.shape)


@pytest.fixture
def dataset(owner):
    dataset, labels = create_dataset("Planted", owner), noisy(0, 0.008)
    labels[WRONG, 0, 1] += 0.09 * DISTANCE
    clock = tick(dataset)
    fields = [{"dataset": dataset, "revision": 1, "origin": "imported", **coordinates(eyes)} for eyes in labels]
    images = Image.objects.bulk_create(
        Image(position=i, path=f"{i}", sha256=f"{i}", width=400, height=300, **each) for i, each in enumerate(fields)
    )
    Revision.objects.bulk_create(
        Revision(image=image, clock=clock, author=owner, **each) for image, each in zip(images, fields, strict=True)
    )
    dataset.image_count = COUNT
    dataset.save()
    return dataset


def first_suspects(api, dataset):
    return sorted(listed(api, dataset, "order=suspect")[: len(WRONG)])


def test_methods_that_agree_outweigh_a_lone_blunder(api, owner, dataset):
    for seed in (1, 2, 3):
        eyes = noisy(seed, 0.01)
        eyes[seed::10] += 30
        run_with(dataset, owner, eyes, name=f"method {seed}")
    assert first_suspects(api, dataset) == WRONG


def test_a_blunder_that_the_method_doubts_counts_for_little(api, owner, dataset):
    eyes, confidence = noisy(1, 0.008), np.full(COUNT, 0.95)
    eyes[::20] += 10
    confidence[::20] = 0.02
    run_with(dataset, owner, eyes, confidence=confidence)
    assert first_suspects(api, dataset) == WRONG


def test_variants_of_one_poor_method_do_not_outvote_a_good_one(api, owner, dataset):
    run_with(dataset, owner, noisy(1, 0.008), "heatmap-net+patch-net", Source.METHOD)
    poor = noisy(2, 0.02)
    poor[::8, :, 1] -= 18  # the eyebrows
    for size in range(1, 5):
        run_with(dataset, owner, poor, f"viola-jones+kothari-mitchell(bin_size={size})", Source.METHOD)
    assert first_suspects(api, dataset) == WRONG


def test_another_convention_and_missing_answers_do_no_harm(api, owner, dataset):
    eyes = noisy(1, 0.008) + np.array([0, 0.05 * DISTANCE])
    eyes[::7] = np.nan
    eyes[WRONG] = TRUTH[WRONG] + (0, 0.05 * DISTANCE)
    eyes[1, 0] = np.nan
    run_with(dataset, owner, eyes)
    assert first_suspects(api, dataset) == WRONG


def test_a_run_that_starts_from_the_labels_is_no_witness(api, owner, dataset):
    run_with(dataset, owner, noisy(1, 0.008), "truth+merged", Source.TRUTH)
    assert listed(api, dataset, "order=suspect") == list(range(COUNT))


def test_a_corrected_label_leaves_the_front_and_an_excluded_one_goes_last(api, owner, dataset):
    run_with(dataset, owner, noisy(1, 0.008))
    assert first_suspects(api, dataset) == WRONG
    relabel(dataset, owner, WRONG[0], TRUTH[0])
    relabel(dataset, owner, WRONG[1], excluded=True)
    order = listed(api, dataset, "order=suspect")
    assert sorted(order[:8]) == WRONG[2:]
    assert order[-1] == WRONG[1]


def test_weak_methods_that_fail_together_do_not_outvote_a_good_one(api, owner, dataset):
    run_with(dataset, owner, noisy(1, 0.008), "good")
    for seed in (2, 3, 4):
        eyes = noisy(seed, 0.01)
        eyes[::8, :, 1] -= 0.15 * DISTANCE
        run_with(dataset, owner, eyes, f"weak {seed}")
    assert first_suspects(api, dataset) == WRONG

from datetime import timedelta

import pytest
from django.utils import timezone

from eyeweb.labeling.claims import claim, taken

ALL = range(6)


@pytest.fixture
def second(django_user_model):
    return django_user_model.objects.create_user("second")


def test_an_image_goes_to_whoever_asks_first(dataset, owner, second):
    now = timezone.now()
    assert claim(dataset, owner, [0, 1], [], now) == {}
    assert claim(dataset, second, [1, 2], [], now) == {1: "owner"}
    assert taken(dataset, owner, ALL, now) == {2: "second"}


def test_moving_on_frees_what_was_skipped_but_not_what_was_confirmed(dataset, owner, second):
    now = timezone.now()
    claim(dataset, owner, [0, 1], [], now)
    claim(dataset, owner, [2], [0], now)
    claim(dataset, owner, [0], [], now)
    claim(dataset, owner, [3], [], now)
    assert taken(dataset, second, ALL, now).keys() == {0, 3}
    assert taken(dataset, second, ALL, timezone.now()).keys() == {3}, "a later queue goes through everything again"


def test_the_claim_of_a_vanished_tab_lapses(dataset, owner, second):
    now = timezone.now()
    claim(dataset, owner, [0], [], now)
    dataset.claims.update(until=now - timedelta(seconds=1))
    assert claim(dataset, second, [0], [], now - timedelta(hours=1)) == {}
    assert taken(dataset, owner, ALL, now) == {0: "second"}

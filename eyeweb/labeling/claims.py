"""Keeping two people on one queue apart."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from eyeweb.datasets.models import Dataset
from eyeweb.labeling.models import Claim

LEASE = timedelta(minutes=2)


def taken(dataset: Dataset, user: User, positions: Sequence[int], opened: datetime) -> dict[int, str]:
    """Who else holds each image, or has confirmed it since this user's queue was `opened`."""
    live = Q(done=False, until__gt=timezone.now()) | Q(done=True, until__gt=opened)
    claims = dataset.claims.filter(live, position__in=positions).exclude(user=user)
    return dict(claims.values_list("position", "user__username"))


@transaction.atomic
def claim(dataset: Dataset, user: User, hold: Sequence[int], done: Sequence[int], opened: datetime) -> dict[int, str]:
    """Let go of the user's images and hold these instead. Returns those that someone else had first."""
    Dataset.objects.select_for_update().only("pk").get(pk=dataset.pk)
    now, refused = timezone.now(), taken(dataset, user, hold, opened)
    dataset.claims.filter(user=user, done=False).delete()
    # Looking back at an image must not forget that it was confirmed.
    kept = dataset.claims.filter(user=user, done=True, until__gt=opened, position__in=hold)
    free = set(hold) - refused.keys() - set(done) - set(kept.values_list("position", flat=True))
    claims = [Claim(dataset=dataset, position=position, user=user, until=now + LEASE) for position in free]
    claims += [Claim(dataset=dataset, position=position, user=user, until=now, done=True) for position in set(done)]
    Claim.objects.bulk_create(
        claims, update_conflicts=True, unique_fields=["dataset", "position"], update_fields=["user", "done", "until"]
    )
    return refused

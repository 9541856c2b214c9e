"""Who may use each route. A new route needs a line here: its name, and the least standing for each method."""

from enum import IntEnum


class Who(IntEnum):
    ANYONE = 0
    USER = 1
    VIEWER = 2
    EDITOR = 3
    OWNER = 4
    ADMINISTRATOR = 5  # of accounts, which gives no standing in a dataset


ANYONE, USER, VIEWER, EDITOR, OWNER, ADMINISTRATOR = Who

RULES = {
    "healthz": {"get": ANYONE},
    "schema": {"get": USER},
    "api-docs": {"get": USER},
    # accounts
    "login": {"get": ANYONE, "post": ANYONE, "put": ANYONE},
    "logout": {"post": USER},
    "join": {"get": ANYONE, "post": ANYONE, "put": ANYONE},
    "account": {"get": USER},
    "api-password": {"post": USER},
    "api-token": {"post": USER, "delete": USER},
    "api-people": {"get": ADMINISTRATOR, "post": ADMINISTRATOR},
    "api-person": {"patch": ADMINISTRATOR, "delete": ADMINISTRATOR},
    "api-person-link": {"post": ADMINISTRATOR},
    # datasets
    "datasets": {"get": USER},
    "dataset-settings": {"get": VIEWER},
    "api-members": {"get": VIEWER, "post": OWNER},
    "api-member": {"delete": OWNER},
    "api-picture": {"get": VIEWER},
    # jobs
    "jobs": {"get": USER},
    "activity": {"get": VIEWER},
    "api-jobs": {"get": USER},
    "api-job": {"get": VIEWER},
    "api-job-cancel": {"post": EDITOR},
    "api-job-retry": {"post": EDITOR},
    "api-workers": {"get": USER},
    # transfer
    "new-dataset": {"get": USER},
    "imports": {"get": VIEWER},
    "import": {"get": VIEWER},
    "export": {"get": VIEWER},
    "api-datasets": {"get": USER, "post": USER},
    "api-dataset": {"get": VIEWER, "patch": OWNER, "delete": OWNER},
    "api-imports": {"get": VIEWER, "post": EDITOR},
    "api-import": {"get": VIEWER},
    "api-import-answer": {"post": EDITOR},
    "api-import-problems": {"get": VIEWER},
    "api-export": {"get": VIEWER},
    # runs
    "runs": {"get": VIEWER},
    "api-methods": {"get": USER},
    "api-dataset-runs": {"get": VIEWER, "post": EDITOR},
    "api-runs": {"get": USER, "post": EDITOR},
    "api-run": {"get": VIEWER, "delete": EDITOR},
    "api-run-top-up": {"post": EDITOR},
    "api-run-predictions": {"get": VIEWER},
    "api-run-errors": {"get": VIEWER},
    "api-run-manifest": {"get": VIEWER},
    # leaderboards
    "leaderboard": {"get": VIEWER},
    "compare": {"get": VIEWER},
    "results": {"get": VIEWER},
    "cases": {"get": VIEWER},
    "case": {"get": VIEWER},
    "public-leaderboard": {"get": ANYONE},
    "overview": {"get": USER},
    "try": {"get": USER},
    "api-leaderboard": {"get": VIEWER},
    "api-leaderboard-table": {"get": VIEWER},
    "api-compare": {"get": VIEWER},
    "api-publication": {"post": OWNER, "delete": OWNER},
    "api-overview": {"get": USER},
    "api-try": {"post": USER},
    # trainings
    "trainings": {"get": VIEWER},
    "training": {"get": VIEWER},
    "reproduction": {"get": VIEWER},
    "api-trainings": {"get": VIEWER, "post": EDITOR},
    "api-training": {"get": VIEWER, "delete": EDITOR},
    "api-training-curves": {"get": VIEWER},
    "api-training-model": {"get": VIEWER},
    "api-reproduction": {"get": VIEWER, "post": EDITOR},
    # crops
    "crops": {"get": VIEWER},
    "api-crop-exports": {"get": VIEWER, "post": EDITOR},
    "api-crop-export": {"get": VIEWER, "delete": EDITOR},
    "api-crop-file": {"get": VIEWER},
    "api-square": {"get": VIEWER},
    # labeling
    "gallery": {"get": VIEWER},
    "findings": {"get": VIEWER},
    "editor": {"get": VIEWER},
    "versions": {"get": VIEWER},
    "labelling": {"get": VIEWER},
    "api-images": {"get": VIEWER},
    "api-image": {"get": VIEWER, "patch": EDITOR},
    "api-label": {"get": VIEWER, "put": EDITOR},
    "api-history": {"get": VIEWER},
    "api-sheets": {"get": VIEWER},
    "api-claims": {"put": EDITOR},
    "api-suggest-all": {"post": EDITOR},
    "api-suggestion": {"get": EDITOR},
    "api-snap": {"get": EDITOR},
    "api-opinions": {"get": VIEWER},
    "api-versions": {"get": VIEWER, "post": EDITOR},
    "api-differences": {"get": VIEWER},
    "api-labellings": {"get": VIEWER, "post": EDITOR},
    "api-labelling": {"get": VIEWER, "delete": EDITOR},
}

# What a call needs beside its path. Names in braces are ids from tests/operations/sample.py.
ARGUMENTS = {
    ("api-runs", "post"): "dataset={datasets}&method=viola-jones",
    ("compare", "get"): "first={runs}&second={rival}",
    ("api-compare", "get"): "first={runs}&second={rival}",
    ("api-square", "get"): "x0=0&y0=0&size=16",
    ("api-sheets", "get"): "position=0&opened=2026-01-01T00:00:00Z",
    ("api-snap", "get"): "left=68&left=32&right=28&right=32",
}

"""Predictions of a method that ran elsewhere."""


def upload_run(dataset, owner, asked):
    raise NotImplementedError

"""Datasets, their members, their images and the history of every label."""

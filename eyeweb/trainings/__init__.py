"""Training a stage on a dataset, and repeating the CNN paper."""

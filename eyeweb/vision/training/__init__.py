"""Training of the learned stages: the only code that imports torch."""

"""The REST calls of labelling."""

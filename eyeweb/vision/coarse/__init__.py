"""Stages that find both eyes roughly in a whole image, one a file."""

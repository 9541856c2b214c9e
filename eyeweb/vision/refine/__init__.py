"""Stages that move a rough estimate onto the pupil centres, one a file."""

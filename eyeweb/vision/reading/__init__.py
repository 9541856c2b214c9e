"""From files as people have them to images with labels, and a report of what did not fit."""

"""Two datasets of rendered faces with runs on them, so that a newcomer has something to look at."""

"""Arrays in, numbers out: everything that needs neither Django nor Celery."""

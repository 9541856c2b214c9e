"""Long work, done in chunks of a few seconds by Celery workers. See docs/architecture.md."""

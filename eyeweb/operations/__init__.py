"""Backing an installation up, and restoring it on any database and file store."""

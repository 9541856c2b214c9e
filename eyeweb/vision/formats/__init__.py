"""Label files, one format a module."""

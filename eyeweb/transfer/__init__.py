"""Datasets in and out: uploads, imports and exports."""

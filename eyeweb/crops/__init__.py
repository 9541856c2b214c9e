"""Eye crops from labels or runs: a preview and exports."""

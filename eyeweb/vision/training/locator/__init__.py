"""Training of the default locator: `heatmap-net` and `patch-net`."""

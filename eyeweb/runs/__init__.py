"""Methods run on datasets. A run stores predictions; scores are derived from them and a label version."""

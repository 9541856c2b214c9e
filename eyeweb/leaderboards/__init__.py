"""Comparing runs: rankings with their uncertainty, the images behind them, and tables to take away."""

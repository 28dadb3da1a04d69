"""Checks of what gets deployed and installed."""

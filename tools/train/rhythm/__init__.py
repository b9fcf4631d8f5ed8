"""Trains the network that hears beats and drums. `__main__.py` says how to run it."""

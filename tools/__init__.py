"""Run each from the repository's root, as `python -m tools.measure.soak`."""

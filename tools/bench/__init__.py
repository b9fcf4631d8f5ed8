"""The benchmark, which `__main__.py` runs."""

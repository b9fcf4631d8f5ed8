"""Pieces: their presets, the loader, the cache and the set list."""

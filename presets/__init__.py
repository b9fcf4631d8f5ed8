"""The presets of the bundled pieces."""

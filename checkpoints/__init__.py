"""The checkpoints of the bundled pieces."""

"""What the painter hears in the sound. All of it is causal."""

"""The colour network, its training and its checkpoints. The only code that imports torch."""

"""Sound: where it comes from, and what the painter hears in it."""

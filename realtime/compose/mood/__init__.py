"""Pictures and music matched by mood, and two songs blended."""

"""Tools that measure what the docs report."""

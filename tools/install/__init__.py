"""The lock, and trials of installing on other systems and Pythons."""

"""A list of pieces that runs unattended."""

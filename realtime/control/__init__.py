"""What users steer the painting with: presets, and the pieces that they name."""

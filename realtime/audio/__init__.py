"""Where sound comes from and goes to: devices, files and the kinds of input."""

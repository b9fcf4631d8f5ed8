"""OpenGL: the context, the canvas, and the walkers of each style."""

"""OpenGL: the context, the canvas, the styles, and the finish of every frame."""

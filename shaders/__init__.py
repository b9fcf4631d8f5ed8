"""GLSL 330 sources, named by pass and stage."""

"""Where frames go: a window, a video, a folder of pictures."""

"""The sinks that frames go to: a window, the terminal, a video, pictures."""

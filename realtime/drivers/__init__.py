"""What makes frames happen: the wall clock, a file, a take or a program."""

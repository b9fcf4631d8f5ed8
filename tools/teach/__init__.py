"""The parts of `train_synesthete.py`: its data, its loop, and what each network learns from."""

"""What any program needs: files, processes, parsing, logs and saved state."""

"""What a performer steers with, and the request that it makes of each frame."""

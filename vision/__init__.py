"""Photos in, a reading out."""

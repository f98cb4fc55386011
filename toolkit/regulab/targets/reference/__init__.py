"""The paper's own way to scan, in plain NumPy: slow, and meant to be read."""

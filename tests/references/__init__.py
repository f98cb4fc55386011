"""Independent implementations that the engine is checked against."""

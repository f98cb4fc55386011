"""Independent implementations that the engine is checked against, in tests and benchmarks."""

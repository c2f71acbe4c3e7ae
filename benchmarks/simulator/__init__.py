"""Simulated photographs of marked sheets, for the tests, the benchmark and the validation."""

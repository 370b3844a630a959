"""Concrete set functions: read from files, tabulated, and analyzed exactly."""

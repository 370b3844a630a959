"""The papers' explicit objects, built and measured exactly: one module for each."""

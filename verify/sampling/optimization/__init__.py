"""Choosing a set of at most k elements from (set, value) samples."""

"""Untrusted search. Whatever it finds counts only once the kernel has checked it."""

"""Trusted fast routines that may stand in for the kernel. A verdict that rests on one names it."""

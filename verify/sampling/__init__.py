"""Random sets, the algorithms that optimize from samples, and cross-checks by simulation.

Nothing here is trusted, and nothing here gives a verdict.
"""

"""Cross-checks by simulation: one experiment for each probabilistic claim, and the runner."""

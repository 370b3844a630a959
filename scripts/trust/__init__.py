"""Experiments on the checker. docs/trust.md records what they find."""

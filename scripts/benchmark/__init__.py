"""Times each feature beside its peer: `python -m scripts.benchmark [GROUP ...]`."""

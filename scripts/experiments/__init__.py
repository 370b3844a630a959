"""The poster's experiments, with plots: `python -m scripts.experiments [NAME ...]`."""

"""The papers' statements: which there are, their certificates, and the status that those earn them."""

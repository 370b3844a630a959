"""Certificates and claims in other notations. Nothing here is trusted by the checker."""

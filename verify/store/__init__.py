"""Certificates on disk: writing, checking and comparing them. No search happens here."""

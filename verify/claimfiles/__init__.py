"""Claim files as authors write them: imports, proofs beside the claims, and terms printed back as text."""

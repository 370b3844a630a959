"""`prove`: settle a user's claims, and explain each verdict from its checked certificate."""

"""Turn the hints of a `with proof:` block into a deduction."""

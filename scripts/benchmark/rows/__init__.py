"""One module for each group of rows, found by its file name.

A module defines `compare(random) -> Iterator[Comparison]`, and draws any fresh inputs from `random`. Where a
peer is not installed, `harness.require` ends the group, and the rows already yielded stand.
"""

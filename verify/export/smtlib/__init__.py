"""A certificate's inferences as queries for an SMT solver. docs/second-opinion.md says what they establish.

The kernel only proposes here: `trace` records what it does, and no other module calls one of its rules.
"""

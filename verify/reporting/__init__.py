"""The reviewer's report: a static site, built from checked certificates."""

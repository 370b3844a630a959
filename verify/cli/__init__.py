"""The command line: thin layers over the functions of the package."""

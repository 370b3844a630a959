"""The trusted code. It imports only the standard library and flint."""

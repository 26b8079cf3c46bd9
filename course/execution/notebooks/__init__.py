"""Reading a saved notebook, and the release that it came from."""

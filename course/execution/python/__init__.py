"""Reading Python text without running it."""

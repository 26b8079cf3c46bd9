"""How run.py installs the course: what modules 1 and 2 need first, and the rest in the background.

This runs before anything is installed, so it imports only the standard library.
"""

"""The folder that `course start` makes and keeps up to date."""

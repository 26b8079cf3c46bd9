"""An instructor's course folder: its source, releases, submissions, gradebook and settings."""

"""Marks as the files that spreadsheets and learning sites import."""

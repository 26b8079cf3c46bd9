"""Plumbing that knows nothing of the course: files, tables and markup."""

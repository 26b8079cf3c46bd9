"""Arithmetic that several lessons use. It needs only NumPy, and draws nothing."""

"""Arithmetic that labs, figures and exercises share. It needs only NumPy, and draws nothing."""

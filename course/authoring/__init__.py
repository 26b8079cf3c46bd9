"""Making an assignment, and testing it before it is released."""

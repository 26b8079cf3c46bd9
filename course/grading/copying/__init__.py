"""Evidence of copying: submissions that are alike, and those that hold the solution."""

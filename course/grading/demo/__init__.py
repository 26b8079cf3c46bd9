"""`course demo`: a synthetic class, graded."""

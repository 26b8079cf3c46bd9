"""What an instructor waits for with a class of 1,000 on module 1. Every class is really graded."""

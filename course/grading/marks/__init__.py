"""What is stored about each submission, and the one place where its total is worked out."""

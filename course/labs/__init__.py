"""What labs are built from is in `kit`. The labs themselves are with their lessons."""

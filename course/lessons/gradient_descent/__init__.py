"""Module 2: losses, gradients, batches and optimisers."""

"""Training Keras models: a fast trainer for small tables, sweeps with it, and a progress bar."""

"""Module 3: building, training, stopping and saving models with Keras."""

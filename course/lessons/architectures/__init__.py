"""Module 4: convolution, recurrence, attention, autoencoders and transfer."""

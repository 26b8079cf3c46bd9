"""Module 1: the neuron and forward propagation."""

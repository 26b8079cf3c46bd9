"""The final project: classification and captioning."""

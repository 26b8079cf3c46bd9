"""The home page: a Jupyter server extension, and the JupyterLab tab that shows its pages."""

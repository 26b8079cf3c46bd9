"""From a saved notebook to the job that a kernel runs."""

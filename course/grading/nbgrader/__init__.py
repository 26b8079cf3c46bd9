"""Where nbgrader's own commands and Formgrader are joined to the engine."""

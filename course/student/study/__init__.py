"""Progress, review, practice and the Feynman labs."""

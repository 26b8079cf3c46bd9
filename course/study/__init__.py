"""Practice, review and progress. Grading never uses anything here."""

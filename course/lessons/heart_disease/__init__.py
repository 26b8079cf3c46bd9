"""Module 5: a table of patients, from the audit to a saved bundle."""

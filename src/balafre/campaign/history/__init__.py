"""The past: correcting it, and reading it as corrected."""

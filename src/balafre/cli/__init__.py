"""The command line: a thin adapter over the campaign's commands."""

"""The live table: a thin adapter over the campaign's commands."""

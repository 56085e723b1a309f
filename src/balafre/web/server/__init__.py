"""Listening, who may ask, and the campaign on the table."""

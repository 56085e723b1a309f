"""Sheets to add to any campaign."""

"""Bringing campaigns of older formats to today's."""

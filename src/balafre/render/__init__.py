"""Drawings and printable pages, as pure functions of a view."""

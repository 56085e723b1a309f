"""Spreadsheets of characters."""

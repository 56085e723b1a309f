"""Simulated fights."""

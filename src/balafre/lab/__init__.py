"""The odds lab: exact chances and simulated fights, from the rules that run the table."""

"""What each command does to the table."""

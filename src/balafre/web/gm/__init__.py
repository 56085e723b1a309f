"""What the GM's screen is built from."""

"""What screens would otherwise work out again after every blow."""

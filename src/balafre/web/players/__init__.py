"""What players may do, and what their screens are made from."""

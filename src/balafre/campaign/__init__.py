"""A campaign: commands, the entries they become, and the file that keeps them."""

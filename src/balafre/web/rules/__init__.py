"""The Rules page: the rules in force as forms, and the draft that the GM makes of them."""

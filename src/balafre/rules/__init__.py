"""The rules of the game, as pure functions: a character goes in, a character and its steps come out."""

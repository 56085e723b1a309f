"""Tools that know nothing of the game: refusals, numbers, names as typed, files as saved."""

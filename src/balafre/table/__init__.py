"""One campaign in play, for whoever asks: who may do what, what each one sees, and what became of it."""

"""Everything that a user reads, in French and in English."""

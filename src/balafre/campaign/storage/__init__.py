"""The campaign's file, its backups, and the folder that holds them."""

"""Files that come and go: rosters in, campaigns in and out, the bestiary."""

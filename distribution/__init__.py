"""Building Balafre for users, and trying it on their systems. None of this is in the package."""

"""The compiled simulator. It knows the order of a fight's steps; every number comes from its tables."""

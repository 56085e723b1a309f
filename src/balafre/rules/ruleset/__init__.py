"""The numbers of an edition: their shape, their presets, and the files that change them."""

"""A real `sam deploy` of the built stack, to MiniStack on loopback."""

"""The kept content in pieces for retrieval."""

"""A language model as a fallback: it picks blocks by number and never writes content."""

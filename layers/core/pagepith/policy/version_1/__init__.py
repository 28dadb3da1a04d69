"""The decision process of the policies that earlier releases trained. It serves them, and never changes."""

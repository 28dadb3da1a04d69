"""A page that its user has put right, and what that teaches about the rest of its site."""

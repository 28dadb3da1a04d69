"""What the searches for metadata share."""

WRITTEN_TYPES = ("article", "forum", "documentation")
"""The types of page that usually have a headline, an author and a date."""

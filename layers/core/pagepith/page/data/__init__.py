"""An article that a page has only in the data of its scripts."""

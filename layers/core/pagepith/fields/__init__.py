"""Products, posts and the items of a listing, as data."""

"""A local web page for correcting pages block by block."""

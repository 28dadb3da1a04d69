"""From a page's blocks to a selection. Begin with stages.py."""

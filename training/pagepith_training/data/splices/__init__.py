"""Training pages with known answers, made by editing real ones. Each edit says whether it found a place."""

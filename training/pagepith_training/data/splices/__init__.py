"""Training pages with known answers, made by editing real ones. Each edit returns whether it applied."""

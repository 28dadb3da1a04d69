"""Adapters for the frameworks in which users already work. Each needs the extra of its name."""

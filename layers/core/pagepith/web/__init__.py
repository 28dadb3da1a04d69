"""The only part of pagepith that fetches pages. Extraction and the service never import it."""

"""From an object in a bucket to its result: the first pass, the fallback and archives."""

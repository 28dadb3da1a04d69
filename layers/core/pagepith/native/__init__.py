"""Strings, growing arrays and hash maps that the compiled modules use without the GIL. All are inlined."""

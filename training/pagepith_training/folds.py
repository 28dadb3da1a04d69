"""Folds split by site, so that no site is on both sides."""

from hashlib import sha256


def fold_of(site: str, folds: int) -> int:
    return int.from_bytes(sha256(site.encode(errors="replace")).digest()[:4]) % folds

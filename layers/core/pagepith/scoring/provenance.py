"""Which sites a bundle was trained on, so that a score on them is never taken for accuracy."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from pagepith.scoring.bundle import read_manifest


def site_digest(site: str) -> str:
    return sha256(site.encode(errors="replace")).hexdigest()[:10]


def trained_sites(bundle: str | Path) -> set[str]:
    return set(read_manifest(bundle).get("site_digests", "").split())


def trained_on(bundle: str | Path, sites: Iterable[str]) -> list[bool]:
    known = trained_sites(bundle)
    return [site_digest(site) in known for site in sites]

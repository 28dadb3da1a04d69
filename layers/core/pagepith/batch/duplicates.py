"""Finds exact duplicates by a hash of the content, and near ones by MinHash."""

import json
from collections.abc import Iterable, Iterator

import numpy as np
from datasketch import MinHash, MinHashLSH

from pagepith.result import Result
from pagepith.words import tokens

# The ledger stores signatures, so changing one of these four needs a migration.
_PERMUTATIONS, _SHINGLE_WORDS, _HASH_BYTES, _VALUE = 128, 5, 16, np.dtype("<u4")
_LEAST_SIMILARITY = 0.8
# Bands and rows. They make a candidate of 95% of pairs at the least similarity, and 99.99% at 0.9.
_BANDS = (16, 8)
_EMPTY = MinHash(_PERMUTATIONS, scheme="affine32")


def signature_of(result: Result) -> bytes:
    """Empty for a page with no words, which is nobody's duplicate."""
    words = tokens(result.content, split_han=True)
    if not words:
        return b""
    starts = range(max(len(words) - _SHINGLE_WORDS + 1, 1))
    minhash = _EMPTY.copy()
    for first in range(0, len(starts), 10_000):
        minhash.update_batch(
            " ".join(words[n : n + _SHINGLE_WORDS]).encode() for n in starts[first : first + 10_000]
        )
    return bytes.fromhex(result.content_hash)[:_HASH_BYTES] + minhash.hashvalues.astype(_VALUE).tobytes()


def duplicate_lines(pages: Iterable[tuple[str, bytes]]) -> Iterator[str]:
    """A line for each page that repeats an earlier one. That one is never a duplicate itself."""
    index = MinHashLSH(num_perm=_PERMUTATIONS, params=_BANDS)
    originals: dict[str, bytes] = {}
    for source, signature in pages:
        values = _values(signature)
        minhash = MinHash(hashvalues=values, permutations=_EMPTY.permutations, scheme="affine32")
        candidates = [
            (originals[other] == signature, float(np.mean(_values(originals[other]) == values)), other)
            for other in index.query(minhash)
        ]
        is_exact, similarity, original = max(candidates, default=(False, 0.0, ""))
        if similarity < _LEAST_SIMILARITY:
            index.insert(source, minhash)
            originals[source] = signature
            continue
        kind = "exact" if is_exact else "near"
        line = {"source": source, "duplicate_of": original, "kind": kind, "similarity": round(similarity, 2)}
        yield json.dumps({"schema_version": 1, **line}, ensure_ascii=False)


def _values(signature: bytes) -> np.ndarray:
    return np.frombuffer(signature, _VALUE, offset=_HASH_BYTES)

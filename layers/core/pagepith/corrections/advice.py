"""What corrected pages say about a page of their site."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.corrections.comparison import OVERTURNED, PURE, Comparison
from pagepith.corrections.corrected_page import CorrectedPage
from pagepith.corrections.paths import Paths

_MOST_CORRECTIONS = 50
# In log-odds, for markup that was all content on the corrected page; and against, for markup that was none.
_BY_PATH, _BY_CHANGE, _BY_PLACE, _BY_CONTAINER = 0.75, 1.0, 0.5, 0.5
_UNANIMOUS = 0.99


@dataclass(frozen=True)
class Advice:
    shift: Floats
    """To add to each block's log-odds."""
    verdict: np.ndarray
    """1 to keep a block and -1 to drop it, whatever the models say; else 0."""
    leaning: np.ndarray
    """1 or -1 where the corrected blocks with this markup were all kept or all dropped; else 0."""
    untouched: Mask
    """The blocks that have a verdict only because this very page was saved with them as they were."""
    ids: tuple[str, ...]
    is_own: bool = False
    """Whether this very page was corrected."""
    quality: float | None = None


def own_advice(corrections: Sequence[CorrectedPage], paths: Paths, url: str | None) -> Advice | None:
    """From the correction of a page with just these blocks: the latest at this address, or else anywhere."""
    own = [corrected for corrected in corrections if np.array_equal(corrected.paths.identity, paths.identity)]
    if not own:
        return None
    latest = max(reversed(own), key=lambda corrected: corrected.url == url)
    verdicts, nothing = latest.verdicts, np.zeros(len(paths.identity), np.float32)
    untouched = verdicts.changed == 0
    return Advice(nothing, 2 * verdicts.kept - 1, nothing, untouched, (latest.id,), True, latest.quality)


def advisers(
    corrections: Sequence[CorrectedPage], paths: Paths, url: str | None, expected_words: Floats
) -> list[Comparison]:
    """Those of a site's corrections, oldest first, that have something to say about the page."""

    def applies(each: Comparison) -> bool:
        if each.corrected.scope == "site":
            return each.advises
        return each.is_same_page and (url is not None or each.has_same_blocks)

    candidates = [each for each in corrections if each.scope == "site" or each.url == url]
    comparisons = (Comparison(each, paths, expected_words) for each in candidates[-_MOST_CORRECTIONS:])
    return list(filter(applies, comparisons))


def advise(advising: Sequence[Comparison]) -> Advice:
    shift, verdict, leaning = np.zeros((3, len(advising[0].path.known)), np.float32)
    by_path, untouched = np.zeros((2, len(shift)), bool)
    for_site = [each for each in advising if each.corrected.scope == "site"]
    # A later correction wins where it knows the markup, but a container's guess never beats a known path.
    for each in for_site:
        markup = each.markup
        speaks = each.path.known | (markup.known & ~by_path)
        side = np.sign(markup.kept) * (abs(markup.kept) > PURE)
        insists = each.binds & ((abs(markup.changed) > OVERTURNED) | (verdict != 0))
        verdict = np.where(speaks, side * insists, verdict)
        leaning = np.where(speaks, side * (abs(markup.kept) > _UNANIMOUS), leaning)
        shift, by_path = np.where(speaks, _shift(each), shift), by_path | each.path.known
    for each in for_site:
        overturned = each.binds & (each.identity.changed != 0)
        verdict = np.where(overturned | (each.identity.known & (verdict != 0)), each.identity.kept, verdict)
    same_page = [each.identity for each in advising if each.is_same_page]
    for identity in same_page:
        untouched = np.where(identity.known, identity.changed == 0, untouched)
        verdict = np.where(identity.known, identity.kept, verdict)
    ids = tuple(each.corrected.id for each in advising)
    return Advice(shift.astype(np.float32), np.sign(verdict), leaning, untouched, ids, bool(same_page))


def _shift(each: Comparison) -> np.ndarray:
    by_path = _BY_PATH * each.path.kept + _BY_CHANGE * each.path.changed + _BY_PLACE * each.place.kept
    return np.where(each.path.known, by_path, _BY_CONTAINER * each.markup.kept)

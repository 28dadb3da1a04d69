"""Candidates for the headline: headings, lines that are named or worded like one, and the stated titles."""

from collections.abc import Iterator
from typing import NamedTuple

from pagepith.lazy import regex
from pagepith.metadata._core import blocks_equal, blocks_named, mark_address, short_blocks, wrapper_words
from pagepith.metadata.context import Context, key_of
from pagepith.metadata.ranker import Bands, Candidate, Ranker
from pagepith.metadata.stated_titles import MAX_TITLE, readings, split_title, stated_titles
from pagepith.page.model import CONTROL, LINK, Block

_TOKEN = regex(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_WORD = regex(r"[a-z0-9]+")
_HOME_PAGE = regex(r"/|https?://[^/]+/?")
# Interface text that templates put in a heading, as `key_of` writes it.
_NO_HEADLINE = regex(
    r"(?:\d*|no|leavea|adda)(?:comments?|repl(?:y|ies)|responses?|kommentare?|commentaires?|comentarios?)\d*"
    r"|home(?:page)?|startseite|accueil|inicio|главная|首页|untitled(?:document|page)?|(?:main)?(?:menu|navigation)"
    r"|loading|(?:tableof)?contents|onthispage|(?:(?:copy|open|view)(?:as|in)?(?:markdown|page))+|"
)
_MAX_HEADINGS = {"h1": 5, "h2": 3, "h3": 2}
_MAX_NAMED, _MAX_COPIES, _HEADING_BLOCKS = 2, 4, 4
_SHORT_WORDS = 4
_BEFORE_CONTENT, _INTO_CONTENT = 15, 6

_DISTANCE = Bands("from_content", -60, -25, -10, -4, 0, 1, 4, 12, 40)
_WORDS = Bands("words", 2, 3, 4, 6, 9, 14, 20, 30)
_AGREEMENT = Bands("agrees", 0.1, 0.25, 0.4, 0.6, 0.8, 0.99)
_WITHIN = Bands("within_stated", 0.3, 0.6, 0.99)
_BEHIND = Bands("behind_best", 0.01, 0.2, 0.5)
_IN_ADDRESS = Bands("in_address", 0.1, 0.3, 0.5, 0.7, 0.9)
_H1_AGREEMENT = Bands("h1_agrees", 0, 0.1, 0.3, 0.6, 0.99)


class Title(NamedTuple):
    text: str | None
    block: int | None
    """The first block of the heading that it came from."""
    anchor: int
    """Where to look for the byline: at that heading, at the likeliest other one, or where content starts."""


def choose_title(candidates: list[Candidate[str]], ranker: Ranker, content_start: int) -> Title:
    ranked = ranker.ranked(candidates)
    if not ranked:
        return Title(None, None, content_start)
    best = ranked[0]
    headings = (each.block for each in ranked if each is best or "<h1>" in each.features)
    return Title(best.value, best.block, next((at for at in headings if at is not None), content_start))


def title_candidates(context: Context) -> list[Candidate[str]]:
    stated = stated_titles(context)
    cuts = {title: readings(title, context) for title in dict.fromkeys(stated.values())}
    keys = {text: key_of(text) for cut in cuts.values() for text in cut}
    found: dict[str, Candidate[str]] = {}
    for text, block, features in _shown(
        context, [text for text in keys if keys[text] not in context.site_keys]
    ):
        found.setdefault(keys.get(text) or key_of(text), Candidate(text, features, block))
    for source, title in stated.items():
        for text, cut in cuts[title].items():
            features = found.setdefault(keys[text], Candidate(text, {"unseen"})).features
            features.update((source, f"cut:{cut}", f"{source}:{cut}"))
    ending = split_title(stated.get("title", ""))
    last_part = key_of(ending[-1]) if len(ending) > 1 else None
    logos = [key for key, candidate in found.items() if key and "links_home" in candidate.features]
    # A title that is the logo's text and then a heading's rules out all but that heading.
    pairs = ((logo, key) for logo in logos for key in found if key.startswith(logo))
    ruled_out = {key for logo, whole in pairs if whole[len(logo) :] in found for key in (logo, whole)}
    for key, candidate in list(found.items()):
        if key in ruled_out or _NO_HEADLINE.fullmatch(key):
            del found[key]
        elif context.is_like_site(key):
            candidate.features.add("site" if key in context.site_keys else "like_site")
        elif key == last_part:
            candidate.features.add("last_part")
    likeliest = {next(iter(cut)) for cut in cuts.values()}
    candidates = _without_banners(list(found.values()))
    _compare(candidates, [text for text in likeliest if keys[text] not in context.site_keys], context)
    return candidates


def _without_banners(candidates: list[Candidate[str]]) -> list[Candidate[str]]:
    """A short heading above the story names its section, if the page says twice that the headline is another.

    The labelled pages have too few of these to teach it.
    """
    twice = (
        each
        for each in candidates
        if "title:trimmed" in each.features or "title:uncut" in each.features
        if each.block is not None or "og" in each.features
    )
    headline = next(twice, None)
    if (
        headline is None
        or "<h1>" in headline.features
        or len(words := _tokens(headline.value)) < _SHORT_WORDS
    ):
        return candidates

    def is_banner(each: Candidate[str]) -> bool:
        if each.block is None or each is headline:
            return False
        is_above = "is_kept" not in each.features if headline.block is None else each.block < headline.block
        own = _tokens(each.value)
        return is_above and len(each.value.split()) <= _SHORT_WORDS and 2 * len(own & words) <= len(own)

    return [each for each in candidates if not is_banner(each)]


def _compare(candidates: list[Candidate[str]], stated: list[str], context: Context) -> None:
    """Adds how each agrees with the stated titles and the address, beside its rivals."""
    tokens = {text: _tokens(text) for text in {*stated, *(candidate.value for candidate in candidates)}}
    stated_words = [tokens[text] for text in stated]
    said = set().union(*stated_words)
    slug = _tokens(context.path.rstrip("/").rpartition("/")[2])
    agreements = [
        max([_overlap(tokens[each.value], words) for words in stated_words] or [0]) for each in candidates
    ]
    pairs = list(zip(candidates, agreements, strict=True))
    best_shown = max([agreed for each, agreed in pairs if each.block is not None] or [0])
    h1 = [agreed for each, agreed in pairs if "<h1>" in each.features and "site" not in each.features]
    h1_agrees = _H1_AGREEMENT(max(h1, default=-1))
    for candidate, agreed in pairs:
        own, features, text = tokens[candidate.value], candidate.features, candidate.value
        kind = "unseen" if candidate.block is None else "h1" if "<h1>" in features else "shown"
        features.update((f"{kind}&{context.page_type}", f"{kind}&{_WORDS(len(own))}"))
        if slug:
            features.add(_IN_ADDRESS(_overlap(own, slug)))
        else:
            features.add(f"{kind}&no_path")
        if text[-1] in ".。":
            features.add("full_stop")
        if candidate.block is None:
            features.add(h1_agrees)
        elif stated_words:
            within = _WITHIN(len(own & said) / (len(own) or 1))
            features.update((f"{kind}&{_AGREEMENT(agreed)}", within, _BEHIND(best_shown - agreed)))
        else:
            features.add(f"{kind}&nothing_stated")
        if kind == "h1" and len(h1) == 1:
            features.add("only_h1")


def _shown(context: Context, stated: list[str]) -> Iterator[tuple[str, int, set[str]]]:
    """Of those with the same text, the one that is likeliest to be the headline comes first."""
    table, start = context.table, context.kept.start
    near = range(start - _BEFORE_CONTENT, start + _INTO_CONTENT)
    copies = sorted({at for text in stated for at in blocks_equal(table, text, _MAX_COPIES)})
    headings: dict[str, list[range]] = {tag: [] for tag in _MAX_HEADINGS}
    for container in table.containers_tagged(_MAX_HEADINGS):
        lo, hi, tag = container.lo, container.hi, container.tag
        if 0 < hi - lo <= _HEADING_BLOCKS and (tag == "h1" or lo in near or lo in copies):
            headings[tag].append(range(lo, hi))
    # Most pages have an `h1` that is a stated title, and then no other line needs to be read.
    is_settled = any(span.start in copies and span.start in near for span in headings["h1"])
    if is_settled:
        headings, near = {"h1": headings["h1"]}, range(0)
    places = []
    for tag, spans in headings.items():
        places += sorted(spans, key=lambda span: abs(span.start - start))[: _MAX_HEADINGS[tag]]
    taken = {at for span in places for at in span}
    named = blocks_named(table, short_blocks(table, near, MAX_TITLE), b"title headline subject")
    for others, most in ((copies, 0 if is_settled else _MAX_COPIES), (named, _MAX_NAMED)):
        nearest = sorted((at for at in others if at not in taken), key=lambda at: abs(at - start))[:most]
        places += [range(at, at + 1) for at in nearest]
        taken.update(nearest)
    first_h1 = headings["h1"][0].start if headings["h1"] else None
    for span in places:
        blocks = context.blocks[span.start : span.stop]
        texts = [block.text_without(CONTROL) if block.styles & CONTROL else block.text for block in blocks]
        text = " ".join(filter(None, texts)) or (blocks[0].text if span.start in copies else "")
        if not 0 < len(text) <= MAX_TITLE:
            continue
        features = _place(context, blocks[0])
        if features.isdisjoint(("<h1>", "<h2>", "<h3>")) and _is_navigation(features):
            continue
        if span.start == first_h1:
            features.add("first_h1")
        text = " ".join(text.split()).rstrip("¶ ")
        if len(span) > 1 and texts[0]:
            yield text, span.start, {*features, "several_blocks"}
            yield " ".join(texts[0].split()), span.start, {*features, "first_of_blocks"}
        else:
            yield text, span.start, features


def _place(context: Context, block: Block) -> set[str]:
    features, wide = wrapper_words(context.table, block.index, context.kept.start)
    features.update([f"in:{word}" for word in wide])
    features.add(_DISTANCE(block.index - context.kept.start))
    if context.keep[block.index]:
        features.add("is_kept")
    if block.styles & LINK:
        marks = (mark for text, mark in block.pieces if mark and text.strip())
        address = next((mark_address(context.table, mark.index) for mark in marks), None)
        if address is not None:
            features.add("links_home" if _HOME_PAGE.fullmatch(address) else "is_link")
    return features


def _is_navigation(features: set[str]) -> bool:
    """A menu or a trail of breadcrumbs repeats the title, but is not the headline."""
    return not features.isdisjoint(("<nav>", "in:<nav>", "breadc", "in:breadc", "links_home"))


def _overlap(own: set[str], other: set[str]) -> float:
    return 2 * len(own & other) / (len(own) + len(other) or 1)


def _tokens(text: str) -> set[str]:
    return set((_WORD if text.isascii() else _TOKEN).findall(text.lower()))

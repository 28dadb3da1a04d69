"""The names and dates around a post that are not its author's: an editor's, and a quoted member's."""

from collections.abc import Iterator

from pagepith.fields._core import kind_of, names_of
from pagepith.fields.page_view import PageView, Phrase, folded
from pagepith.fields.stamps import has_stamp
from pagepith.lazy import regex
from pagepith.page.model import Container
from pagepith.select.selection import PostPlace

_EDITED = regex(
    r"\b(?:edited|modified|updated|last edit|bearbeitet|geändert|editiert|modifi[ée]|édité|editad[oa]"
    r"|modificat[oa]|bewerkt|edytowan|(?:от)?редактир|изменён|изменен)|编辑|編集|수정"
)
_ANSWERED = regex(
    r"\b(?:in (?:reply|response) to|repl(?:ying|ied) to|reply to\W*$|originally posted by|quot(?:e from|ing)"
    r"|antwort (?:an|auf)|zitat von|en réponse à|en respuesta a|in risposta a|в ответ|(?:liked|thanked) by)"
    r"|回复给|回复\s*@"
)
_ANOTHERS_PLACE = regex(r"quote(?!d?-?(?:button|link))|reply-?to|parent-post|last-?edit|edited-?by")
_MOST_CARD_BLOCKS, _MOST_LEVELS = 6, 5


def own_phrases(view: PageView, place: PostPlace, blocks: list[int]) -> Iterator[Phrase]:
    """The blocks' phrases, less those that speak of somebody else."""
    cards = [card for block in blocks if (card := _editors_card(view, place, block))]
    for block in blocks:
        if any(card.lo <= block < card.hi for card in cards) or _is_anothers(view, place, block):
            continue
        text = folded(view.texts[block])
        if not (_EDITED.search(text) or _ANSWERED.search(text)):
            yield from view.phrases(block)
            continue
        for phrase in view.phrases(block):
            edited = _EDITED.search(text := folded(phrase.text))
            if not (label := edited or _ANSWERED.search(text)):
                yield phrase
                continue
            if before := phrase.text[: label.start()].removesuffix("Last ").strip(" ([,·-"):
                yield phrase._replace(text=before)
            # The date that follows the name of a member who is answered is still this post's.
            if not edited:
                yield from (each for each in view.phrases(block) if has_stamp(each.text))
            break


def _editors_card(view: PageView, place: PostPlace, block: int) -> Container | None:
    """A box with the time of an edit and a name, beside a box of the same kind for the author."""
    if not _EDITED.match(folded(view.texts[block])):
        return None
    for card in view.around(view.container_of(block), _MOST_LEVELS):
        if card.hi - card.lo > _MOST_CARD_BLOCKS:
            break
        neighbours = (
            other for other in (card.lo - 1, card.hi) if other in place.before or other in place.after
        )
        for other in neighbours if card.hi - card.lo > 1 else ():
            around = view.around(view.container_of(other), _MOST_LEVELS)
            if any(each.parent == card.parent and kind_of(each) == kind_of(card) for each in around):
                return card
    return None


def _is_anothers(view: PageView, place: PostPlace, block: int) -> bool:
    around = view.around(view.container_of(block), _MOST_LEVELS)
    lo, hi = place.body.lo, place.body.hi
    inside = [each for each in around if each.lo > lo or each.hi < hi]
    return any(each.tag == "blockquote" for each in inside) or bool(_ANOTHERS_PLACE.search(names_of(*inside)))

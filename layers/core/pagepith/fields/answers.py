"""What the markup of a question-and-answer page says of where its answers are."""

import re

import numpy as np

from pagepith.arrays import Mask, covered
from pagepith.fields._core import containers_mentioning
from pagepith.fields.page_view import PageView
from pagepith.fields.post_evidence import LONGEST_LABEL
from pagepith.lazy import regex
from pagepith.page.model import Container

_ANSWER_WORDS = b"answer antwort respuesta reponse"
_ANSWER = regex(r"answer(?!ed)|antwort|respuesta|reponse", re.IGNORECASE)


def answer_containers(view: PageView) -> list[Container]:
    """Those that are named so and hold text, parents first."""
    words, headline = view.layout.words, view.layout.headline
    mentioning = containers_mentioning(view.containers, _ANSWER_WORDS)
    named = (each for each in mentioning if each.lo > headline and _is_named_an_answer(each))
    return [each for each in named if words[each.lo : each.hi].max() > LONGEST_LABEL]


def remarks_in(view: PageView, answers: list[Container]) -> Mask:
    """The comments that stand in an answer, below its own text."""
    count = len(view.scores)
    last_long = np.maximum.accumulate(np.where(view.layout.words > LONGEST_LABEL, np.arange(count), -1))
    answer_start = np.full(count, count)
    for answer in answers:
        answer_start[answer.lo : answer.hi] = answer.lo
    remarks = np.zeros(count, bool)
    for each in containers_mentioning(view.containers[answers[0].index :], b"comment"):
        if last_long[each.lo - 1] >= answer_start[each.lo]:
            remarks[each.lo : each.hi] = True
    return remarks


def each_alone(view: PageView, answers: list[Container]) -> list[list[Container]]:
    """A group of one for each container in an answer."""
    lo, hi = np.array([(each.lo, each.hi) for each in answers]).T
    inside = covered(lo, hi, len(view.scores)).tolist()
    return [[each] for each in view.containers[answers[0].index :] if each.lo < each.hi and inside[each.lo]]


def _is_named_an_answer(container: Container) -> bool:
    return any(_ANSWER.search(container.attrs.get(name, "")) for name in ("class", "id", "itemprop"))

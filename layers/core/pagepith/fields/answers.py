"""What the markup of a question-and-answer page says of where its answers are."""

import re

import numpy as np

from pagepith.arrays import Mask, covered
from pagepith.fields.page_view import PageView
from pagepith.fields.post_evidence import LONGEST_LABEL
from pagepith.page.model import Container

_ANSWER = re.compile(r"answer(?!ed)|antwort|respuesta|reponse", re.IGNORECASE)
_REMARK = re.compile(r"comment", re.IGNORECASE)


def answer_containers(view: PageView) -> list[Container]:
    """Those that are named so and hold text, parents first."""
    words, headline = view.layout.words, view.layout.headline
    named = (each for each in view.containers if each.hi > each.lo > headline and _is_named(each, _ANSWER))
    return [each for each in named if words[each.lo : each.hi].max() > LONGEST_LABEL]


def remarks_in(view: PageView, answers: list[Container]) -> Mask:
    """The comments that stand in an answer, below its own text."""
    count = len(view.scores)
    last_long = np.maximum.accumulate(np.where(view.layout.words > LONGEST_LABEL, np.arange(count), -1))
    answer_start = np.full(count, count)
    for answer in answers:
        answer_start[answer.lo : answer.hi] = answer.lo
    remarks = np.zeros(count, bool)
    for each in view.containers[answers[0].index :]:
        if each.lo < each.hi and last_long[each.lo - 1] >= answer_start[each.lo] and _is_named(each, _REMARK):
            remarks[each.lo : each.hi] = True
    return remarks


def each_alone(view: PageView, answers: list[Container]) -> list[list[Container]]:
    """A group of one for each container in an answer."""
    lo, hi = np.array([(each.lo, each.hi) for each in answers]).T
    inside = covered(lo, hi, len(view.scores)).tolist()
    return [[each] for each in view.containers[answers[0].index :] if each.lo < each.hi and inside[each.lo]]


def _is_named(container: Container, name: re.Pattern[str]) -> bool:
    attrs = container.attrs
    return (
        name.search(f"{attrs.get('class', '')} {attrs.get('id', '')} {attrs.get('itemprop', '')}") is not None
    )

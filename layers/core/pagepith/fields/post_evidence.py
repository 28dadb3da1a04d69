"""What each block says for, or against, being part of what a person wrote."""

import re
from collections import Counter

import numpy as np

from pagepith.arrays import Mask
from pagepith.fields.page_view import PageView
from pagepith.fields.stamps import has_stamp
from pagepith.lazy import regex

PROFILE = regex(r"user|member|profil|people|author|/u/|[?&-]u(?:id)?[=-]|/@|/~", re.IGNORECASE)
LONGEST_LABEL = 8
"""In words."""
_LONGEST_BYLINE, _LONGEST_NAME = 160, 4
_NUMBER = regex(r"\d+")


def links_to_profile(view: PageView, block: int) -> bool:
    return any(PROFILE.search(phrase.href) for phrase in view.phrases(block))


class Evidence:
    def __init__(self, view: PageView) -> None:
        self._view, layout = view, view.layout
        short = [text if len(text) <= _LONGEST_BYLINE else "" for text in view.texts]
        forms = {text: _NUMBER.sub("0", text) for text in set(short)}
        copies = Counter(map(forms.__getitem__, short))
        stamps = set(filter(has_stamp, forms))
        self.stamped = np.array([text in stamps for text in short]) | (layout.share_in("time") > 0)
        self.linked = layout.share_in("link") > 0.5
        labels = np.array([copies[forms[text]] > 2 for text in short]) & (layout.words <= LONGEST_LABEL)
        self.furniture = labels | (layout.share_in("control") > 0.5)
        self.signing = self.stamped | layout.is_named("byline")
        # A long post must not outweigh the shape of all the others.
        self.weights = np.sqrt(layout.words)

    def is_profile_link(self, block: int) -> bool:
        if not self.linked[block] or self._view.layout.words[block] > _LONGEST_NAME:
            return False
        return links_to_profile(self._view, block)

    def profile_links(self) -> Mask:
        return np.array([self.is_profile_link(block) for block in range(len(self.linked))])

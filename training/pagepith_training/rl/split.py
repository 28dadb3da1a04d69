"""Holding out whole sites to judge a policy on."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from pagepith.errors import DataError
from pagepith_training.rl.environment import Task
from pagepith_training.rl.pages import EpisodePage
from pagepith_training.settings import MIN_PAGES

_HELD_OUT_SHARE = 0.15
_LEAST_HELD_OUT = 3


class Split(NamedTuple):
    training: list[Task]
    validation: list[Task]

    @property
    def measure(self) -> str:
        return "reward" if self.validation[0].page.target else "label-free score"


def split_by_site(pages: Sequence[EpisodePage], share: float = _HELD_OUT_SHARE) -> Split:
    """Labelled pages are the judges wherever two sites have them, since only they can show real harm."""
    usable = [page for page in pages if len(page.scored.keep) and page.weight > 0]
    sites = {page.site for page in usable}
    if len(usable) < MIN_PAGES or len(sites) < 2:
        raise DataError(
            f"training a policy needs at least {MIN_PAGES} pages with text from 2 sites, "
            f"so that one site can be held out; found {len(usable)} from {len(sites)}"
        )
    labelled = Counter(page.site for page in usable if page.target)
    by_labels = len(labelled) >= 2
    judges = labelled if by_labels else Counter(page.site for page in usable)
    wanted = max(share * judges.total(), _LEAST_HELD_OUT)
    held_out: set[str] = set()
    count = 0
    for site in sorted(judges, key=lambda site: sha256(f"held out {site}".encode(errors="replace")).digest()):
        # The smallest of two sites always fits, and a site with most of the pages never does.
        if count < wanted and count + judges[site] <= judges.total() / 2:
            held_out.add(site)
            count += judges[site]
    validation = [page for page in usable if page.site in held_out]
    if any(page.target for page in validation):
        validation = [page for page in validation if page.target]
    training = [page for page in usable if page.site not in held_out]
    training += [variant for page in training for variant in page.variants]
    return Split(list(map(Task, training)), list(map(Task, validation)))

"""Small made-up pages on which the right edit is known."""

import numpy as np

from pagepith.select.scored import BLOCK_EVIDENCE, ScoredPage
from pagepith_training.rl.pages import EpisodePage, Target


def make_page(sections, name="page", site="example.org", labelled=True, recall=0.5):
    """Each section is a container: a list of (words, score, is content, evidence) for its blocks."""
    blocks = [block for section in sections for block in section]
    words, scores, content = (
        np.array([block[column] for block in blocks], np.float32) for column in range(3)
    )
    evidence = np.array([[block[3].get(name, 0) for name in BLOCK_EVIDENCE] for block in blocks], np.float32)
    sizes = [len(section) for section in sections]
    ends = np.cumsum(sizes)
    scored = ScoredPage(
        scores=scores,
        keep=scores > 0.5,
        words=words,
        evidence=evidence,
        group=np.repeat(np.arange(len(sections)), sizes),
        lo=np.array([0, *(ends - sizes)]),
        hi=np.array([len(blocks), *ends]),
        parent=np.array([-1] + [0] * len(sections)),
        page_types=np.eye(7, dtype=np.float32)[0],
        recall=recall,
    )
    target = Target(words, words * content, float(words @ content), content > 0) if labelled else None
    return EpisodePage(name, site, "made-up", scored, target)


def comment_pages(count, labelled=True, seed=0):
    """The scorer keeps a doubtful last section. It is comments, and named so, on every other page."""
    rng = np.random.default_rng(seed)
    pages = []
    for number in range(count):
        comments = number % 2
        menu = [(3, 0.02, False, {"link_share": 1})] * 3
        story = [(rng.integers(40, 60), 0.97, True, {"ends_sentence": 1, "baseline": 1}) for _ in range(4)]
        doubtful = [(rng.integers(40, 60), 0.65, not comments, {"comment_name": comments}) for _ in range(3)]
        pages.append(
            make_page([menu, story, doubtful], f"page-{number}", f"site-{number // 2}.test", labelled)
        )
    return pages


def mixed_pages(count):
    """Links and prose alternate in one container, so that only an edit's parameters can part them."""
    link, prose = (40, 0.6, False, {"link_share": 1}), (40, 0.6, True, {})
    sections = [[(40, 0.97, True, {})] * 6, [link, link, link, prose] * 2]
    return [make_page(sections, f"page-{number}", f"site-{number}.test") for number in range(count)]

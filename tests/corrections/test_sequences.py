"""What holds over random sequences of correcting, reviewing, undoing, restarting and extracting."""

import random

import pytest

import pagepith
from pagepith import Extractor
from pagepith.batch.sources import Source
from pagepith.errors import DataError
from pagepith.evaluation.corpus import read_corpus
from pagepith.review.draft import Action, Draft
from pagepith.review.edits import EditStore
from pagepith.sites.names import site_of
from tests.gazette import address, paragraphs, right_text, story

URLS = [
    address(0),
    address(1),
    f"https://web.archive.org/web/20240102030405/{address(2)}",
    address(3, "gazette.example:8080"),
    None,
    "file:///saved/5.html",
]
PAGES = [(story(number), url) for number, url in enumerate(URLS)]
STEPS = 14


class Session:
    def __init__(self, folder, seed):
        self.folder, self.rng = folder, random.Random(seed)
        self.restart()
        self.uncorrected = self.results = self.extract_all()
        self.history = []
        """Each correction's id, with the results before it."""

    def extract_all(self):
        order = self.rng.sample(range(len(PAGES)), len(PAGES))
        results = {number: self.extractor.extract(*PAGES[number]) for number in order}
        return [results[number].to_record() for number in range(len(PAGES))]

    def draft(self, number):
        return Draft(Source("page.html", *PAGES[number]), self.extractor, EditStore(self.folder / "review"))

    def restart(self):
        self.extractor = Extractor(site_profiles=self.folder)

    def correct(self):
        number = self.rng.randrange(len(PAGES))
        ways = [
            {"text": right_text(number)},
            {"text": paragraphs(number)[0]},
            {"drop": ".text", "keep": "h1"},
        ]
        asked = self.rng.choice([*ways, {"keep": ".closing"}, {"drop": ".closing", "keep": ".tides"}])
        correction = self.extractor.correct(*PAGES[number], **asked)
        self.corrected(number, correction.id)
        assert "text" not in asked or self.results[number].content == asked["text"]

    def review(self):
        number = self.rng.randrange(len(PAGES))
        view = self.draft(number).view()
        assert view["markdown"] == self.results[number].markdown
        lo = self.rng.randrange(len(view["keep"]))
        edit = Action(kind="edit", shown=view["shown"], lo=lo, hi=lo + 3, keep=not view["keep"][lo])
        self.draft(number).perform(edit)
        self.restart()
        draft = self.draft(number)
        view = draft.view()
        if not any(view["keep"]):
            with pytest.raises(DataError, match="keeps none"):
                draft.perform(Action(kind="save", shown=view["shown"]))
            draft.perform(Action(kind="undo", shown=view["shown"]))
            return
        draft.perform(Action(kind="save", shown=view["shown"]))
        self.corrected(number, draft.page.id)
        assert self.results[number].markdown == view["markdown"]

    def corrected(self, number, name):
        before, self.results = self.results, self.extract_all()
        self.history.append((name, before))
        own = {each.url for each in self.extractor.corrections()}
        for other, url in enumerate(URLS):
            if other != number and (not site_of(url) or site_of(url) != site_of(URLS[number])):
                assert self.results[other] == before[other]
            if url not in own:
                assert 2 * len(self.results[other].content) >= len(self.uncorrected[other].content)

    def undo(self):
        if self.history:
            name, self.results = self.history.pop()
            self.extractor.undo_correction(name)

    def extract(self):
        assert self.extract_all() == self.results

    def export(self):
        names = {name for name, _ in self.history}
        assert self.extractor.export_corrections(self.folder / "corpus") == len(names)
        exported = read_corpus(self.folder / "corpus") if any(self.folder.glob("corpus/html/*")) else []
        assert {page.name for page in exported} == names


@pytest.mark.parametrize("seed", range(4))
def test_results_follow_from_the_corrections_alone(tmp_path, seed):
    session = Session(tmp_path, seed)
    steps = (session.correct, session.review, session.undo, session.restart, session.extract, session.export)
    for step in session.rng.choices(steps, (4, 3, 3, 1, 1, 2), k=STEPS):
        step()
    batch = pagepith.extract_many(PAGES, site_profiles=tmp_path, workers=1)
    assert [each.record for each in batch] == session.results
    while session.history:
        session.undo()
        session.restart()
        session.extract()
    session.export()
    assert session.results == session.uncorrected

import pytest

from pagepith.cli.main import main
from tests.crawl.web import names, public, site  # noqa: F401
from tests.stored.documents import json_lines


class Crawler:
    def __init__(self, out, site):  # noqa: F811
        self.out, self._site = out, site

    def command(self, *arguments, form="jsonl"):
        """An argument that begins with `/` is a path on the site."""
        arguments = [self._site.url + a if isinstance(a, str) and a[:1] == "/" else str(a) for a in arguments]
        return ["crawl", *arguments, "--output-dir", str(self.out), "-f", form, "--model", "baseline"]

    def __call__(self, *arguments, form="jsonl"):
        self._site.asked.clear()
        return main(self.command(*arguments, form=form))

    def listed(self, name, field):
        lines = json_lines(self.out / name) if (self.out / name).exists() else []
        return {line["source"].removeprefix(self._site.url): line[field] for line in lines}

    @property
    def pages(self):
        return set(self.listed("results.jsonl", "title"))

    @property
    def skipped(self):
        return self.listed("skipped.jsonl", "reason")

    @property
    def failed(self):
        return self.listed("failed.jsonl", "code")


@pytest.fixture
def crawl(tmp_path, site, monkeypatch):  # noqa: F811
    monkeypatch.setattr("pagepith.crawl.handler._WAIT_WHEN_BUSY", 0)
    return Crawler(tmp_path / "out", site)

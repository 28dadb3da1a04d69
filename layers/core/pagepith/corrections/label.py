"""A page's right answer, as a corpus stores it."""

import hashlib
import json

from pydantic import BaseModel

from pagepith.options import PageType


class Label(BaseModel):
    url: str | None
    canonical_url: str | None = None
    """If it names the site, because `url` names none."""
    text: str | None
    title: str | None = None
    page_type: PageType | None = None
    language: str | None = None
    wanted: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()
    key: str | None = None
    """The object in a stack's bucket that was corrected."""

    def page_id(self, utf8: bytes) -> str:
        """The same for every label of one page, so that a second replaces the first."""
        return hashlib.sha256(f"{self.url}\n".encode() + utf8).hexdigest()[:24]

    def to_corpus_json(self, labelled_by: str) -> bytes:
        truth = {
            "main_content": self.text,
            "title": self.title,
            "with": self.wanted,
            "without": self.unwanted,
        }
        document = {
            "schema_version": 1,
            "labelled_by": labelled_by,
            "url": self.url,
            **({"canonical_url": self.canonical_url} if self.canonical_url else {}),
            "page_type": self.page_type,
            "language": self.language,
            "key": self.key,
            "ground_truth": {name: value for name, value in truth.items() if value is not None},
        }
        return json.dumps(document).encode()


def corpus_keys(prefix: str, name: str) -> tuple[str, str]:
    """Where a corpus has a page and its label."""
    return f"{prefix}/html/{name}.html.gz", f"{prefix}/ground-truth/{name}.json"

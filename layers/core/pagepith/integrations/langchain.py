"""A LangChain document loader."""

from collections.abc import Iterator
from typing import Any

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document

from pagepith.integrations.documents import Inputs, Reading


class PagepithLoader(BaseLoader):
    """Loads addresses, and whatever `extract_many` takes, as Markdown. `settings` are those of `Reading`."""

    def __init__(self, inputs: Inputs, **settings: Any) -> None:
        self._inputs, self._reading = inputs, Reading(**settings)

    def lazy_load(self) -> Iterator[Document]:
        for found in self._reading.documents(self._inputs):
            yield Document(found.text, id=found.id, metadata=found.metadata)

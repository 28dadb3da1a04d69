"""A LlamaIndex reader."""

from collections.abc import Iterator
from typing import Any

from llama_index.core.readers.base import BaseReader
from llama_index.core.schema import Document

from pagepith.integrations.documents import Inputs, Reading

# LlamaIndex puts all other metadata before the text that it embeds.
_WORTH_EMBEDDING = ("title", "headings")


class PagepithReader(BaseReader):
    """Reads addresses, and whatever `extract_many` takes, as Markdown. `settings` are those of `Reading`."""

    def __init__(self, **settings: Any) -> None:
        self._reading = Reading(**settings)

    def lazy_load_data(self, inputs: Inputs, extra_info: dict[str, Any] | None = None) -> Iterator[Document]:
        """`SimpleDirectoryReader` gives `extra_info`."""
        for found in self._reading.documents(inputs):
            metadata = (extra_info or {}) | found.metadata
            unembedded = [name for name in metadata if name not in _WORTH_EMBEDDING]
            yield Document(
                id_=found.id, text=found.text, metadata=metadata, excluded_embed_metadata_keys=unembedded
            )

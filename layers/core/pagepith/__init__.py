"""The main content of any web page, with an honest estimate of how good it is."""

from importlib import import_module
from typing import TYPE_CHECKING

from pagepith.chunks.model import Chunk
from pagepith.corrections.item import Correction
from pagepith.errors import PagepithError
from pagepith.extractor import Extractor, extract
from pagepith.llm.language_model import LanguageModel
from pagepith.options import Options
from pagepith.result import Result

# Extracting one page needs none of these, so each is imported when it is first named.
_ON_DEMAND = {
    **dict.fromkeys(("Extracted", "Failure"), "batch.items"),
    **dict.fromkeys(("Item", "Post", "Product"), "fields.model"),
    "extract_many": "batch.many",
    "extract_response": "responses",
    "fetch": "web.fetch",
}

if TYPE_CHECKING:
    from pagepith.batch.items import Extracted, Failure
    from pagepith.batch.many import extract_many
    from pagepith.fields.model import Item, Post, Product
    from pagepith.responses import extract_response
    from pagepith.web.fetch import fetch
else:

    def __getattr__(name: str) -> object:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_ON_DEMAND})


__version__ = "0.2.0"
__all__ = [
    "Chunk",
    "Correction",
    "Extracted",
    "Extractor",
    "Failure",
    "Item",
    "LanguageModel",
    "Options",
    "PagepithError",
    "Post",
    "Product",
    "Result",
    "extract",
    "extract_many",
    "extract_response",
    "fetch",
]

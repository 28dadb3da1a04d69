"""The main content of any web page, with an honest estimate of how good it is."""

from pagepith.batch.items import Extracted, Failure
from pagepith.batch.many import extract_many
from pagepith.chunks.model import Chunk
from pagepith.corrections.item import Correction
from pagepith.errors import PagepithError
from pagepith.extractor import Extractor, extract
from pagepith.fields.model import Item, Post, Product
from pagepith.llm.language_model import LanguageModel
from pagepith.options import Options
from pagepith.responses import extract_response
from pagepith.result import Result
from pagepith.web.fetch import fetch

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

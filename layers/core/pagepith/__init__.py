"""The main content of any web page, with an honest estimate of how good it is."""

from pagepith.batch.items import Extracted, Failure
from pagepith.batch.many import extract_many
from pagepith.corrections.item import Correction
from pagepith.errors import PagepithError
from pagepith.extractor import Extractor, extract
from pagepith.options import Options
from pagepith.render.chunks import Chunk
from pagepith.responses import extract_response
from pagepith.result import Result

__version__ = "0.1.0"
__all__ = [
    "Chunk",
    "Correction",
    "Extracted",
    "Extractor",
    "Failure",
    "Options",
    "PagepithError",
    "Result",
    "extract",
    "extract_many",
    "extract_response",
]

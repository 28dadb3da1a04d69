"""The main content of any web page, with an honest estimate of how good it is."""

from pagepith.errors import PagepithError
from pagepith.extractor import Extractor, extract
from pagepith.options import Options
from pagepith.result import Result

__version__ = "0.1.0"
__all__ = ["Extractor", "Options", "PagepithError", "Result", "extract"]

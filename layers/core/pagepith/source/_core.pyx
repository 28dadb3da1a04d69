"""The passes over a page's bytes that come before the parse, without the GIL."""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from pagepith.native.buffer cimport *
from pagepith.native.hash_map cimport *
from pagepith.native.text cimport *

from pagepith.source.tags import BLOCK_TAGS, HEADING_TAGS, VOID_TAGS, names

include "tag_kinds.pxi"
include "open_elements.pxi"
include "tokens.pxi"
include "searches.pxi"


def first_broken_limit(bytes data not None, limits):
    """The name of a limit that the page is past, or None.

    It follows HTML's tokenizer and tree construction closely enough to bound the parser's work.
    """
    cdef OpenElements elements = OpenElements(limits)
    cdef Text page = text_of(data)
    with nogil:
        scan(page, elements)
    return elements.broken.decode() if elements.broken else None

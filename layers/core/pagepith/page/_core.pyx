"""One walk over the parser's own tree, without the GIL, into a table of blocks that never changes."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t, uintptr_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from pagepith.native.arrays cimport memory_of
from pagepith.native.buffer cimport *
from pagepith.native.hash_map cimport *
from pagepith.native.text cimport *

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from pagepith.errors import TooComplexError
from pagepith.page import math
from pagepith.page.emoji import emoji_named
from pagepith.source.tags import BLOCK_TAGS, HEADING_TAGS, MEDIA_TAGS, PREFORMATTED_TAGS, names

include "tree.pxi"
include "table.pxi"
include "views.pxi"
include "block_text.pxi"
include "spacing.pxi"
include "element_names.pxi"
include "class_hints.pxi"
include "widgets.pxi"
include "listings.pxi"
include "stylesheet.pxi"
include "looks.pxi"
include "visibility.pxi"
include "copies.pxi"
include "signs.pxi"
include "streamed.pxi"
include "shadow.pxi"
include "inline_notes.pxi"
include "roles.pxi"
include "walk.pxi"


def read_table(tree, excluded, int max_blocks):
    """`excluded` are nodes of the tree to pass over, with all that they hold."""
    cdef Table table = Table.__new__(Table)
    table.tree = tree
    cdef Walk walk = Walk(table, max_blocks)
    for node in excluded:
        entry(&walk.excluded, node_key(address_of(node)))[0] = True
    cdef Node* root = address_of(tree.root)
    cdef Node* body = address_of(tree.body or tree.root)
    with nogil:
        walk.read(root, body)
    return table

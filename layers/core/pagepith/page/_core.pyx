"""One walk over the parser's own tree, without the GIL, into a table of blocks that never changes."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t, uintptr_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memmove, memset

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
include "locations.pxi"
include "block_text.pxi"
include "spacing.pxi"
include "element_names.pxi"
include "class_hints.pxi"
include "widgets.pxi"
include "listings.pxi"
include "stylesheet.pxi"
include "looks.pxi"
include "class_rules.pxi"
include "visibility.pxi"
include "copies.pxi"
include "signs.pxi"
include "streamed.pxi"
include "shadow.pxi"
include "inline_notes.pxi"
include "cited_notes.pxi"
include "hidden_body.pxi"
include "span_paragraphs.pxi"
include "imitation_lists.pxi"
include "amounts.pxi"
include "roles.pxi"
include "walk.pxi"


def read_table(tree, excluded, int max_blocks, revealed=()):
    """`excluded` are nodes to pass over, with all that they hold. `revealed` are read though hidden."""
    cdef Table table = Table.__new__(Table)
    table.tree = tree
    cdef Walk walk = Walk(table, max_blocks)
    for node in excluded:
        entry(&walk.excluded, node_key(address_of(node)))[0] = True
    for node in revealed:
        entry(&walk.visibility.revealed, node_key(address_of(node)))[0] = True
    cdef Node* root = address_of(tree.root)
    cdef Node* body = address_of(tree.body or tree.root)
    with nogil:
        walk.read(root, body)
    return table

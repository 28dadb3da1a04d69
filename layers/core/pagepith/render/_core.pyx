"""The kept blocks as plain text, as a tree of nodes, and that tree as Markdown."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memmove

from pagepith.native.arrays cimport memory_of
from pagepith.native.buffer cimport *
from pagepith.native.hash_map cimport *
from pagepith.native.text cimport *
from pagepith.page._core cimport (
    LOOK_BOLD, LOOK_CAPITALS, LOOK_ITALIC, LOOK_LIGHT, LOOK_NUMBERING, LOOK_ROMAN, LOOK_STRUCK, LOOK_UPRIGHT,
    MARK_BREAK, MARK_DISPLAY_FORMULA, MARK_ELEMENT, MARK_FORMULA, MARK_MEDIA, NO_MARK,
    STYLE_CODE, STYLE_CONTROL, STYLE_LINK,
    BlockRow, ContainerRow, MarkRow, MediaRow, Node as Element, PieceRow, Table,
    attribute, block_text, data_of, following, is_element, is_heading, tag_of, write_code, write_visible,
)

import re
from unicodedata import category

import numpy as np

from pagepith.render.languages import LANGUAGE_ATTRIBUTES, language_named, language_titled
from pagepith.render.pictures import picture_of
from pagepith.render.source_sets import largest_source
from pagepith.render.tex import TYPESETTERS, safe_tex

include "characters.pxi"
include "kept.pxi"
include "text.pxi"
include "nodes.pxi"
include "media_choice.pxi"
include "figures.pxi"
include "twins.pxi"
include "signatures.pxi"
include "media_addresses.pxi"
include "formulas.pxi"
include "span_spacing.pxi"
include "spans.pxi"
include "notes.pxi"
include "code.pxi"
include "tables.pxi"
include "callouts.pxi"
include "numbering.pxi"
include "equations.pxi"
include "flat_lists.pxi"
include "places.pxi"
include "document.pxi"
include "markdown_escapes.pxi"
include "markdown_urls.pxi"
include "markdown_inline.pxi"
include "markdown.pxi"

"""What the searches for fields ask of every container, or of every piece of a block."""

cimport cython
from libc.math cimport pow
from libc.stdint cimport uint64_t

from pagepith.native.arrays cimport memory_of
from pagepith.native.buffer cimport *
from pagepith.native.hash_map cimport *
from pagepith.native.text cimport *
from pagepith.page._core cimport (
    MARK_ELEMENT, MARK_MEDIA, Container, ContainerRow, ElementView, Mark, Node, PieceRow, Table,
    attribute, find_attributes, following, tag_of, tag_of_mark,
)

include "elements.pxi"
include "phrases.pxi"
include "repeats.pxi"

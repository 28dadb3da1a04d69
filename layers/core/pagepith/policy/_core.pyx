"""The arithmetic of an episode: which edits are on offer, and the numbers that describe them."""

cimport cython
from libc.math cimport exp, log, log1p, sqrt
from libc.stdint cimport uint8_t
from libc.string cimport memcmp, memset

import numpy as np

from pagepith.native.arrays cimport memory_of
from pagepith.native.buffer cimport Buffer, extend, release

include "blocks.pxi"
include "candidates.pxi"
include "description.pxi"
include "regions.pxi"

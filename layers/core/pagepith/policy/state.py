"""The 300 numbers that the policy sees: a context, then twelve slots that each describe one possible edit.

The first ten slots are the candidates. The last two are adding and dropping the blocks in focus.
"""

from pagepith.options import PAGE_TYPES
from pagepith.policy.actions import CANDIDATES

STATE_VERSION = 2
"""Raise it whenever a number changes its meaning, and keep the old process for the policies that need it."""

BLOCK_COLUMNS = (
    *("score", "certainty", "block_length", "link_share", "ends_sentence", "heading", "baseline"),
    *("content_name", "boilerplate_name", "in_core", "group_score", "neighbour_score", "site_repeated"),
)
SLOT_COLUMNS = (
    "direction",
    "size",  # An edit changes F1 by size * direction * (2 * its precision - F1).
    "share",  # of the selection that includes it
    "log_blocks",
    "f_change",  # This and the next are what the scorer expects of the two terms of the reward.
    "whole_change",
    "log_parts",
    "in_holes",
    "in_opening",
    *BLOCK_COLUMNS,
)
CONTEXT_COLUMNS = (
    *PAGE_TYPES,
    *BLOCK_COLUMNS,
    *("log_blocks", "log_kept_words", "log_kept_blocks", "log_runs", "kept_share"),
    *("expected_recall", "expected_f", "expected_whole", "log_lost_parts", "log_edited_blocks"),
    *("recall", "part_weight", "log_site_pages", "site_quality", "focus_is_candidate", "clock"),
)
SLOTS = CANDIDATES + 2
SLOT_SIZE, CONTEXT_SIZE = len(SLOT_COLUMNS), len(CONTEXT_COLUMNS)
STATE_SIZE = CONTEXT_SIZE + SLOTS * SLOT_SIZE

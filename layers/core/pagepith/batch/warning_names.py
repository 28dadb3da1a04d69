"""The warnings that a batch's results can have, so that a filter can refuse a mistyped one."""

from pagepith.corrections.item import CORRECTION_NOT_FOLLOWED, CORRECTIONS_UNREADABLE
from pagepith.select.interstitials import INTERSTITIALS
from pagepith.select.overrides import UNMATCHED
from pagepith.source.not_pages import MISTAKEN_INPUTS

WARNINGS = (
    *INTERSTITIALS,
    *MISTAKEN_INPUTS,
    *(UNMATCHED, CORRECTION_NOT_FOLLOWED, CORRECTIONS_UNREADABLE),
    *("no_content", "encoding_guessed", "undecodable_bytes", "truncated_input", "unreadable_sidecar"),
    *("model_unavailable", "site_profile_damaged", "site_profile_unknown_version", "site_store_unreachable"),
    *(f"language_model_{code}" for code in ("cut_off", "malformed_answer", "refused", "token_cap")),
)

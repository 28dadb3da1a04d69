"""The warnings that a batch's results can have, so that a filter can refuse a mistyped one."""

WARNINGS = (
    *("javascript_required", "bot_challenge", "login_wall", "error_page", "parked_domain", "default_page"),
    *("account_suspended", "coming_soon", "maintenance", "database_error", "region_blocked", "consent_wall"),
    *("directory_index", "no_results", "redirect", "no_content", "encoding_guessed", "undecodable_bytes"),
    *("truncated_input", "input_is_url", "input_is_path", "unreadable_sidecar", "model_unavailable"),
    *("selector_unmatched", "correction_not_followed", "corrections_unreadable", "site_profile_damaged"),
    *("site_profile_unknown_version", "site_store_unreachable", "language_model_cut_off"),
    *("language_model_malformed_answer", "language_model_refused", "language_model_token_cap"),
)

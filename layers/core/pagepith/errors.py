"""The one family of errors that pagepith raises."""


class PagepithError(Exception):
    """Base of every error. `code` is a stable name for records, logs and APIs."""

    code = "error"


class InputError(PagepithError):
    """The page itself cannot be read, so trying again will not help."""

    code = "bad_input"


class EmptyInputError(InputError):
    code = "empty_input"


class NotHtmlError(InputError):
    """A PDF, an image or other binary data."""

    code = "not_html"


class TooLargeError(InputError):
    code = "too_large"


class TooComplexError(InputError):
    """Past the limit on nesting, attributes or table spans."""

    code = "too_complex"


class OptionError(PagepithError, ValueError):
    code = "bad_option"


class BundleError(PagepithError):
    """A model bundle is missing, damaged or made for another version."""

    code = "bad_bundle"


class DataError(PagepithError):
    """Training or evaluation data is missing, malformed or too little."""

    code = "bad_data"

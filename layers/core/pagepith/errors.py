"""The one family of errors that pagepith raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class PagepithError(Exception):
    """Base of every error. `code` is a stable name for records, logs and APIs."""

    code = "error"


class InputError(PagepithError):
    """The page itself cannot be read, so trying again will not help."""

    code = "bad_input"


class EmptyInputError(InputError):
    code = "empty_input"


class NotHtmlError(InputError):
    """A PDF, an image or other binary data; or a stylesheet, a script or JSON."""

    code = "not_html"


class TooLargeError(InputError):
    code = "too_large"


class TooComplexError(InputError):
    """Past a limit on nesting, tags, attributes or blocks."""

    code = "too_complex"


class OutOfMemoryError(InputError):
    """What a batch, the command line and the service report for a MemoryError on one page."""

    code = "out_of_memory"


class FetchError(InputError):
    """The address gave no answer in time. Unlike the others, it may be worth trying again."""

    code = "fetch_failed"


class HttpStatusError(FetchError):
    """The server answered with a status of 400 or more."""

    code = "http_error"


class PrivateAddressError(FetchError):
    """The address is not on the public internet, and the user did not name it."""

    code = "private_address"


class OptionError(PagepithError, ValueError):
    code = "bad_option"


class BundleError(PagepithError):
    """A model bundle is missing, damaged or made for another version."""

    code = "bad_bundle"


class DataError(PagepithError):
    """Training or evaluation data is missing, malformed or too little."""

    code = "bad_data"


@contextmanager
def naming_memory_errors() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise OutOfMemoryError("there is not enough memory for this page") from None

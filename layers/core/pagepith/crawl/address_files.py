"""A file of addresses: a list, a table from a spreadsheet, a sitemap or a feed."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from pagepith.crawl.listings import MAX_LISTING_BYTES, Listing, xml_listing
from pagepith.errors import EmptyInputError, InputError, OptionError
from pagepith.source.markup import read_markup
from pagepith.web.urls import check_address, is_address

_COMMENT = re.compile(r"(?:^|\s)#.*")
_CELL_WITH_ADDRESS = re.compile(r"(?:^|[,;\t|])[\s\"]{0,20}https?://", re.IGNORECASE)
_LIKE_AN_ADDRESS = re.compile(r"://|[\w-]\.[a-z]{2,}(?:[/:]|$)", re.IGNORECASE)
_ADDRESS_COLUMNS = ("url", "address", "loc", "link")
_DELIMITERS = "\t;,|"


def read_address_file(path: Path) -> Listing:
    try:
        with path.open("rb") as file:
            warnings: list[str] = []
            utf8 = read_markup(file.read(MAX_LISTING_BYTES + 1), None, MAX_LISTING_BYTES, warnings).utf8
        if "truncated_input" in warnings:
            raise InputError("it is cut short")
        is_table = path.suffix.lower() in (".csv", ".tsv")
        listing = xml_listing(utf8) or Listing(list(_addresses(utf8.decode(), is_table)))
    except EmptyInputError:
        listing = Listing([])
    except (InputError, OptionError, csv.Error) as error:
        raise OptionError(f"cannot read the addresses in {path}: {error}") from error
    if not listing.addresses:
        raise OptionError(f"{path} holds no address that begins with http:// or https://")
    return listing


def _addresses(text: str, is_table: bool) -> Iterator[str]:
    """A title or a header may stand above the first address. Below it, a line holds one or nothing."""
    lines = [line if not line.lstrip().startswith("#") else "" for line in io.StringIO(text, newline=None)]
    first = next((n for n, line in enumerate(lines) if _CELL_WITH_ADDRESS.search(line)), len(lines))
    # The first address may follow a quoted cell of several lines.
    while is_table and "".join(lines[:first]).count('"') % 2:
        first -= 1
    header = next(filter(str.strip, reversed(lines[:first])), "")
    shown = header or ("".join(lines[first : first + 1]) if is_table else "")
    rest = "".join(lines[first : first + 10])
    delimiter = next((each for each in _DELIMITERS if each in shown and each in rest), "\t")
    for number, line in enumerate(lines[:first], 1):
        if len(line.split()) == 1 and _LIKE_AN_ADDRESS.search(line.strip()):
            yield _checked(line.strip(), number)
    rows, column = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True), None
    for row in rows:
        cells = [cell.strip() for cell in row]
        has_empty_cell = column is not None and not "".join(cells[column : column + 1])
        if any(map(is_address, cells)) or (any(cells) and not has_empty_cell):
            if column is None:
                column = _column(cells, next(csv.reader([header], delimiter=delimiter), []))
            yield _checked(
                _COMMENT.sub("", "".join(cells[column : column + 1])).strip(), first + rows.line_num
            )


def _column(cells: list[str], header: list[str]) -> int:
    columns = [n for n, cell in enumerate(cells) if is_address(cell)] or [0]
    named = [n for n in columns if "".join(header[n : n + 1]).strip().lower() in _ADDRESS_COLUMNS]
    if len(columns) > 1 and len(named) != 1:
        raise OptionError("several columns hold addresses: put the header `url` over the one to crawl")
    return (named or columns)[0]


def _checked(address: str, line: int) -> str:
    try:
        check_address(address)
    except OptionError as error:
        raise OptionError(f"line {line}: {error}") from error
    if len(address.split()) > 1 or _CELL_WITH_ADDRESS.search(address[1:]):
        raise OptionError(
            f"line {line} holds more than an address: give one a line, and write a space as %20"
        )
    return address

from itertools import product
from urllib.parse import urljoin

import pytest

from pagepith.page.addresses import Addresses
from pagepith.page.read import read_page

PARTS = ["", "/", "./", "../", "x", "é.b", "?", "#", ";"]


@pytest.mark.parametrize("base", ["https://s.example", "http://s.example/a//b/c;p?q#f", "file:///a/x"])
def test_addresses_are_joined_as_the_standard_library_joins_them(base):
    addresses = Addresses(read_page("<p>a", base))
    for parts in product(PARTS, repeat=5):
        if address := "".join(parts):
            assert addresses.link(address) == urljoin(base, address), address

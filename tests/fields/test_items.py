from decimal import Decimal

import numpy as np

import pagepith
from pagepith import Item, Options
from pagepith.pipeline.stages import STAGES
from pagepith.select.selection import Stage

NAMES = ["Harbour Mug", "Milk Jug", "Salt Pig", "Butter Dish", "Egg Cup", "Tea Pot"]
MENU = "<nav><ul>{}</ul></nav>".format("".join(f"<li><a href=/c/{n}>Shelf {n}</a>" for n in range(20)))


def listed(body, page_type):
    html = f"<title>All of it</title>{MENU}<main><h1>All of it</h1>{body}</main>"
    return pagepith.extract(html, "https://shop.example/all", options=Options(page_type=page_type)).items


def test_cards_are_items_whatever_rows_they_stand_in():
    cards = [
        f"<div class=c><a href=/p/{n}><img src=/blank.gif data-src=/{n}.jpg></a><div><h3>{name}</h3>"
        f"<p><s>£{n + 20}.00</s> £{n + 10}.50</p><button>Add to cart</button></div></div>"
        for n, name in enumerate(NAMES)
    ]
    items = listed(
        "".join(f"<div class=row>{a}{b}</div>" for a, b in zip(cards[::2], cards[1::2], strict=True)),
        "collection",
    )
    assert [item.title for item in items] == NAMES
    assert items[1] == Item(
        "Milk Jug",
        "https://shop.example/p/1",
        "https://shop.example/1.jpg",
        Decimal("11.50"),
        "Milk Jug\n£21.00 £11.50",
    )


def test_a_listings_entries_have_no_price_or_image_unless_they_show_one():
    entries = "".join(
        f"<li><a href=/s/{n}>Who made the {name}?</a><p>The potter paid $300 for kiln number {n}."
        for n, name in enumerate(NAMES)
    )
    items = listed(f"<ul>{entries}</ul>", "listing")
    assert [(item.title, item.price, item.image) for item in items] == [
        (f"Who made the {name}?", None, None) for name in NAMES
    ]


def test_a_price_in_a_list_of_products_is_no_list_price():
    card = "<li><a href=/p/{0}>{1}</a><div class=product-list-item-price>£1{0}</div>"
    items = listed(f"<ul>{''.join(card.format(*each) for each in enumerate(NAMES))}</ul>", "collection")
    assert [item.price for item in items] == [Decimal(10 + n) for n in range(len(NAMES))]


def test_a_listing_keeps_its_entries_when_the_scorer_keeps_only_prose(monkeypatch):
    entries = "".join(f"<li><h3><a href=/s/{n}>Who made the {name}?</a></h3>" for n, name in enumerate(NAMES))
    only_prose = np.arange(len(NAMES) + 2) == len(NAMES) + 1
    monkeypatch.setitem(STAGES, "policy", lambda context, selection: selection.keeping(only_prose))
    html = f"<h1>All of it</h1><ul>{entries}</ul><p>Please give what you can."
    result = pagepith.extract(html, options=Options(page_type="listing"))
    assert all(name in result.content for name in NAMES) and result.stages[-1] == Stage("items", True)


def test_a_menu_is_no_listing():
    links = ("Sign in", "Write", "Help", "Careers", "Privacy Policy", "Terms of use")
    assert (
        listed("".join(f"<div><a href=/{n}>{name}</a></div>" for n, name in enumerate(links)), "listing")
        == []
    )
    assert listed("<p>Nothing matches your search.", "listing") == []


def links(names):
    return [f"<a href=/p/{name.replace(' ', '-')}>{name}</a>" for name in names]


def test_entries_under_years_or_letters_are_each_an_item():
    names = [f"{name} number {n}" for n in range(4) for name in NAMES]
    groups = [links(names[at : at + 4]) for at in range(0, len(names), 4)]
    years = "".join(f"<h2>{2020 + n}</h2><ul><li>{'<li>'.join(group)}</ul>" for n, group in enumerate(groups))
    letters = "".join(
        f"<div class=part><div>{letter}</div><div>{' '.join(group)}</div></div>"
        for letter, group in zip("ABCDEF", groups, strict=True)
    )
    for body in (years, letters):
        assert [item.title for item in listed(body, "listing")] == names


def test_a_bar_of_page_numbers_is_no_item():
    cards = "".join(
        f"<div class=card><h3>{link}</h3><p>Stoneware<p>In stock<p>£12.50</div>" for link in links(NAMES)
    )
    bar = "<div class=pages><a href=/all?p=2>Next page</a></div>"
    assert [item.title for item in listed(f"<div>{bar}{cards}</div>", "collection")] == NAMES

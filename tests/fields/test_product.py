import json
from decimal import Decimal

import pytest

import pagepith
from pagepith import Options, Product
from pagepith.record import ResultRecord
from tests.pages import PROSE, article

URL = "https://shop.example/products/mug"
MENU = "<nav><a href=/>Home</a> <a href=/cart>Cart: $0.00</a><p>Free shipping over $50</nav>"
OTHERS = "<section class=related><h2>You may also like</h2><a href=/jug>Jug</a><p class=price>$7.00</section>"


def shop(box, stated=None, head="", **options):
    script = f"<script type=application/ld+json>{json.dumps(stated)}</script>" if stated else ""
    html = (
        f"<html lang=en><title>Harbour Mug | Shop</title>{head}{script}{MENU}<main><h1>Harbour Mug</h1>{box}"
        f"<div class=description><p>{PROSE}</div></main>{OTHERS}"
    )
    return pagepith.extract(html, URL, options=Options(page_type="product", **options))


def offering(price, **more):
    offer = {"@type": "Offer", "price": price, "priceCurrency": "EUR", **more.pop("offer", {})}
    return {"@type": "Product", "name": "Harbour Mug", "offers": offer, **more}


def test_json_ld_gives_every_field():
    stated = offering(
        24.95,
        offer={"availability": "https://schema.org/PreOrder"},
        sku="HM-1",
        gtin13="4006381333931",
        brand={"@type": "Brand", "name": "Quay &amp; Co"},
        image=["/a.jpg", {"url": "/b.jpg"}, "javascript:a()"],
        aggregateRating={"ratingValue": "9", "bestRating": 10, "reviewCount": "1,204"},
        additionalProperty=[{"name": "Volume", "value": 350, "unitText": "ml"}],
    )
    assert shop("", stated).product == Product(
        name="Harbour Mug",
        price=Decimal("24.95"),
        currency="EUR",
        sku="HM-1",
        gtin="4006381333931",
        brand="Quay & Co",
        availability="PreOrder",
        rating=4.5,
        review_count=1204,
        images=["https://shop.example/a.jpg", "https://shop.example/b.jpg"],
        specifications={"Volume": "350 ml"},
    )


def test_microdata_and_open_graph_are_read_too():
    box = """<div itemscope itemtype=https://schema.org/Product><meta itemprop=sku content=77>
    <div itemprop=offers itemscope itemtype=https://schema.org/Offer>
    <span itemprop=price content=12.50>12,50</span>
    <link itemprop=availability href=https://schema.org/OutOfStock></div></div>"""
    head = "<meta property=product:price:currency content=SEK><meta property=product:brand content=Quay>"
    product = shop(box, head=head).product
    assert (product.price, product.currency, product.sku) == (Decimal("12.50"), "SEK", "77")
    assert (product.availability, product.brand) == ("OutOfStock", "Quay")


@pytest.mark.parametrize(
    ("printed", "price", "currency"),
    [
        ("$1,299.00", "1299", "$"),
        ("1.299,50 €", "1299.5", "EUR"),
        ("1\xa0299,50 zł", "1299.5", "PLN"),
        ("CHF 1’299.–", "1299", "CHF"),
        ("₹1,29,900", "129900", "INR"),
        ("12,800円", "12800", "JPY"),
        ("£24<sup>99</sup>", "24.99", "GBP"),
        ("19€90", "19.9", "EUR"),
        ("R$ 89,90", "89.9", "BRL"),
    ],
)
def test_a_shown_price_is_read_in_any_locale(printed, price, currency):
    product = shop(f"<p class=price>{printed}</p>").product
    assert (product.price, product.currency) == (Decimal(price), currency)


@pytest.mark.parametrize(
    "box",
    [
        "<p class=price><del>€30.00</del> <ins>€24.95</ins>",
        "<p class=price-old>€30.00<p class=price>€24.95<p>You save €5.05",
        "<p class=price>€24.95<p>Was €30.00",
    ],
)
@pytest.mark.parametrize("stated", [None, offering("30.00"), offering("24.95")])
def test_a_reduced_price_wins_over_a_stale_one(box, stated):
    product = shop(box, stated).product
    assert (product.price, product.regular_price) == (Decimal("24.95"), Decimal(30))


def test_a_stated_price_that_is_nowhere_shown_gives_way():
    assert shop("<p class=price>€24.95", offering("19.00")).product.price == Decimal("24.95")


def test_the_products_that_a_page_recommends_are_not_its_own():
    stated = [
        offering("7.00", name="Milk Jug", sku="J"),
        offering("24.95", sku="M"),
        offering("3", name="Spoon"),
    ]
    product = shop("", stated).product
    assert (product.price, product.sku) == (Decimal("24.95"), "M")


def test_labelled_lines_give_codes_and_specifications():
    box = """<p>Item no. 4417-B<p>Sold out<table><tr><th>Brand<td>Quay<tr><th>EAN<td>4006381333931
    <tr><th>Height<td>9 cm</table>"""
    product = shop(box).product
    assert (product.sku, product.gtin, product.brand) == ("4417-B", "4006381333931", "Quay")
    assert (product.availability, product.specifications["Height"]) == ("OutOfStock", "9 cm")


def test_nothing_is_invented():
    assert shop("<p>EAN: 4006381333930").product.gtin is None
    assert shop("").product == Product(name="Harbour Mug")
    result = pagepith.extract(article(extra=" A ticket costs $4.50."))
    assert (result.product, result.posts, result.items) == (None, [], [])


@pytest.mark.parametrize("junk", [True, [], {}, "call us", "1e999", 10**40, [[1]], "0.00"])
def test_junk_in_json_ld_is_no_value(junk):
    stated = offering(junk, aggregateRating={"ratingValue": junk}, brand=[junk], hasVariant=junk)
    assert shop("", stated).to_record().product.price in (None, 1)


def test_markdown_and_html_show_the_price_once_and_the_content_does_not_change():
    result = shop("", offering("24.95"))
    assert result.markdown.startswith("# Harbour Mug\n\n24.95 EUR\n\n")
    assert "<p>24.95 EUR</p>" in result.html and "24.95" not in result.content
    assert shop("<p class=price>€24.95", offering("24.95"), include=".price").markdown.count("24.95") == 1
    assert "24.95" not in shop("<p class=price>€24.95", offering("24.95"), exclude=".price").markdown


def test_a_record_keeps_the_price_exact():
    stored = shop("", offering("24.90")).to_record().model_dump_json()
    assert str(ResultRecord.model_validate_json(stored).product.price) == "24.90"

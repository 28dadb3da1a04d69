"""Kinds of fault in a product's numbers, offers and stock."""

import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pagepith
from pagepith import Options
from pagepith.metadata import linked_data
from tests.fields.test_product import MENU, OTHERS
from tests.pages import PROSE

URL = "https://shop.example/kettle"
BUY = "<button>Add to cart</button>"


def shop(box, stated=None, language="en", url=URL):
    script = f"<script type=application/ld+json>{json.dumps(stated)}</script>" if stated else ""
    html = (
        f"<html lang='{language}'><title>Blue kettle</title>{script}{MENU}<main><div><h1>Blue kettle</h1>"
        f"{box}<div class=description><p>{PROSE}</div></div></main>{OTHERS}"
    )
    return pagepith.extract(html, url, options=Options(page_type="product"))


def priced(printed, more="", **page):
    return shop(f"<div class=price>{printed}</div>{more}", **page).product


def offer(price, currency="USD", **more):
    return {"@type": "Offer", "price": price, "priceCurrency": currency, **more}


def kettle(offers, **more):
    return {"@type": "Product", "name": "Blue kettle", "offers": offers, **more}


def amount(text):
    return text and Decimal(text)


@pytest.mark.parametrize(
    ("language", "printed", "price"),
    [
        ("en", "$0.125", "0.125"), ("en", "$0.0042", "0.0042"), ("en", "$.99", "0.99"),
        ("en", "99¢", "0.99"), ("en-GB", "79p", "0.79"), ("en", "$3.459", "3.459"), ("en", "$1,299", "1299"),
        ("de", "1.299 €", "1299"), ("en", "€1.299", "1299"), ("de", "$1,299", "1299"),
        ("de", "1,799 €/Stück", "1.799"), ("", "$1,299", "1299"), ("es-CL", "$12.990", "12990"),
        ("es-MX", "$12,990", "12990"), ("en", "CLP 12.990", "12990"), ("en", "KWD 12.345", "12.345"),
        ("en", "BD 1,250.500", "1250.5"), ("fr", "12,500 DT", "12.5"), ("ar", "١٢٫٥٠٠ د.ك", "12.5"),
        ("ar", "١٬٢٩٩ ر.س", "1299"), ("id", "Rp1.250.000", "1250000"), ("vi", "250.000đ", "250000"),
        ("en-IN", "Rs.499", "499"), ("hi", "₹१,२९९", "1299"), ("ja", "￥１，９８０", "1980"),
        ("ja", "1万9800円", "19800"), ("ja", "3,980万円", "39800000"), ("zh", "¥1.28万", "12800"),
        ("ko", "1만 5,000원", "15000"), ("ko", "2억 3천5백만원", "235000000"),
        ("en", "$1.2 million", "1200000"), ("en", "£450k", "450000"), ("en", "$1.275M", "1275000"),
        ("de", "1,2 Mio. €", "1200000"), ("fr", "1,5 million d’euros", "1500000"),
        ("fr", "2,4 M€", "2400000"), ("ru", "15 тыс. руб.", "15000"), ("pt-BR", "R$ 450 mil", "450000"),
        ("en-IN", "₹12.5 Lakh", "1250000"), ("id", "Rp 1,5 juta", "1500000"), ("en", "$20 M", "20"),
        ("en", "$5 100 ml", "5"), ("de", "1,299 €", None), ("en", "$12.990", None),
        ("en", "KWD 1,250", None), ("en", "-20%", None),
    ],
)  # fmt: skip
def test_a_shown_price_is_read_by_locale_and_currency(language, printed, price):
    box = f"<html lang='{language}'><h1>Blue kettle</h1><p class=price>{printed}</p>{BUY}"
    assert pagepith.extract(box, options=Options(page_type="product")).product.price == amount(price)


def test_a_shops_own_locale_counts_whatever_language_describes_the_product():
    result = shop(f"<p class=price>450 mil €</p><p>{PROSE * 3}", language="es")
    assert (result.language, result.product.price) == ("en", 450_000)


@pytest.mark.parametrize(
    ("printed", "price"),
    [
        ("<sup>$</sup><span>129</span><sup>97</sup>", "129.97"),
        ("$<span>1,299</span><span class=cents>97</span>", "1299.97"),
        ("<span>1.299</span><sup>97</sup> €", "1299.97"),
        ("<span>129</span> <sup>97 €</sup>", "129.97"),
        ("129<sup>€97</sup>", "129.97"),
        ("<b>129</b><small>,97</small> zł", "129.97"),
        ("<span>$</span><span>129<span>.</span></span><span>97</span>", "129.97"),
        ("<div>£</div><div>129</div><div>97</div>", "129.97"),
        ("<div>129</div><div>,97 kr</div>", "129.97"),
        ("$129.97<sup>12</sup>", "129.97"),
    ],
)
def test_cents_set_apart_belong_to_the_price(printed, price):
    assert priced(printed).price == Decimal(price)


@pytest.mark.parametrize(
    ("printed", "text"),
    [("$129<sup>97</sup>", "$129.97"), ("129<sup>97</sup> €", "129,97 €"), ("10<sup>12</sup> m", "10^12 m")],
)
def test_raised_cents_are_no_exponent_in_the_text(printed, text):
    assert text in pagepith.extract(f"<p>{PROSE} It is {printed} in all.").content


@pytest.mark.parametrize(
    ("stated", "currency", "language", "printed", "price"),
    [
        (0.125, "USD", "en", "", "0.125"), (12.345, "KWD", "de", "", "12.345"),
        ("1.299", "USD", "en", "", "1.299"), ("12.990", "CLP", "es", "$12.990", "12990"),
        ("12.990", "CLP", "en", "", "12990"), (12.99, "CLP", "es", "$12.990", "12990"),
        ("980.000", "JPY", "ja", "", "980"), ("1.299,00", "EUR", "de", "", "1299"),
        ("1,299.00", "USD", "en", "", "1299"), ("19,9", "EUR", "fr", "", "19.9"),
        ("1.299", "EUR", "de", "1.299 €", "1299"), ("1.299", "EUR", "de", "1,299 €", "1.299"),
        (1.299, "EUR", "de", "1,299 €", "1.299"), (1299, "EUR", "de", "1,299 €", "1299"),
        (19.989999999999998, "USD", "en", "", "19.99"), ("1.299", "EUR", "de", "", None),
        (-5, "USD", "en", "", None), ("999999999999999.9999", "USD", "en", "", None),
    ],
)  # fmt: skip
def test_a_stated_price(stated, currency, language, printed, price):
    assert priced(printed, stated=kettle(offer(stated, currency)), language=language).price == amount(price)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"0019.,' ’-–$€¢万만千٣²pKMe", "000", "Mio.", "KWD", "<sup>", "<div>"]), max_size=12
    )
)
def test_any_run_of_figures_gives_a_sane_price_or_none(parts):
    text = "".join(parts)
    rating = {"ratingValue": text, "reviewCount": text}
    product = priced(text, f"<p>{text} reviews", stated=kettle(offer(text), aggregateRating=rating))
    assert product.price is None or 0 < product.price < 10**14


@pytest.mark.parametrize(
    ("language", "stated", "shown", "count"),
    [
        ("en", "1.2K", "", 1200), ("de", "1.204", "", 1204), ("en", "12.0", "", 12), ("en", 4.5, "", None),
        ("en", None, "1.2K reviews", 1200), ("en", None, "4.5 out of 5 120 reviews", 120),
        ("fr", None, "1 204 avis", 1204), ("de", None, "1.204 Bewertungen", 1204),
        ("ru", None, "1,2 тыс. отзывов", 1200), ("zh", None, "2.5万+条评价", 25000),
        ("en", None, "4.5 rating", None),
    ],
)  # fmt: skip
def test_a_count_of_reviews(language, stated, shown, count):
    stated = kettle(offer(5), aggregateRating={"ratingValue": 4.667, "reviewCount": stated})
    product = priced("$5", f"<p>{shown}", stated=stated, language=language)
    assert (product.rating, product.review_count) == (4.667, count)


@pytest.mark.parametrize(
    ("printed", "price", "currency"),
    [("37,00 €", 37, "EUR"), ("£40", 40, "GBP"), ("$40", 40, "USD"), ("¥5,900", 5900, "¥")],
)
def test_the_currency_is_that_of_the_shown_offer(printed, price, currency):
    product = priced(printed, stated=kettle([offer(40, "GBP"), offer(40), offer(37, "EUR")]))
    assert (product.price, product.currency) == (price, currency)


def test_a_converted_amount_does_not_take_the_stated_currency():
    product = priced("€132.34", "<p>549.56 AED", stated=kettle(offer(549.56, "EUR")))
    assert (product.price, product.currency) == (Decimal("132.34"), "EUR")


@pytest.mark.parametrize(
    ("printed", "price"),
    [("20,50 – 35,00 €", "20.5"), ("statt 4.50 CHF 2.25", "2.25"), ("$195 or 4 payments of $48.75", "195")],
)
def test_of_two_amounts_in_a_line_the_asked_one_counts(printed, price):
    assert priced(printed).price == Decimal(price)


@pytest.mark.parametrize(
    "label", ["Item:", "Cod produs:", "Ürün kodu", "Код:", "Numer katalogowy", "상품번호"]
)
def test_a_printed_code_in_other_languages(label):
    assert priced("$5", f"<p>{label} KL-204").sku == "KL-204"


def sizes(shape, large_price):
    offers = {
        "S": offer(40, availability="OutOfStock", url=f"{URL}?size=S"),
        "L": offer(large_price, availability="InStock", url=f"{URL}?size=L"),
    }
    variants = [
        kettle(each, name=f"Blue kettle {size}", sku=f"BK-{size}1", **{"@id": f"#{size}"})
        for size, each in offers.items()
    ]
    group = {"@type": "ProductGroup", "name": "Blue kettle", "url": URL}
    listed = [each | {"sku": f"BK-{size}1"} for size, each in offers.items()]
    return {
        "group": group | {"hasVariant": variants},
        "references": [group | {"hasVariant": [{"@id": "#S"}, {"@id": "#L"}]}, *variants],
        "apart": [each | {"isVariantOf": {"@id": "#group"}} for each in variants],
        "offers": kettle(listed, sku="BK-S1"),
        "aggregate": kettle({"@type": "AggregateOffer", "lowPrice": 40, "offers": listed}),
    }[shape]


@pytest.mark.parametrize("shape", ["group", "references", "apart", "offers", "aggregate"])
@pytest.mark.parametrize(
    ("price", "printed", "more", "query"),
    [
        (50, "$50", "", ""),
        (50, "$50", "", "?size=S"),
        (50, "", "", "?utm_source=x&size=L"),
        (50, "$40 – $50", "", "?size=L"),
        (40, "$40", "", "?size=L&utm_source=x"),
        (40, "$40", "<select><option>S<option selected>L</select>", ""),
        (40, "$40", "<p>BK-L1", ""),
    ],
)
def test_every_value_is_that_of_the_shown_variant(shape, price, printed, more, query):
    product = priced(printed, more, stated=sizes(shape, price), url=URL + query)
    assert (product.price, product.sku, product.availability) == (price, "BK-L1", "InStock")


def test_variants_that_nothing_tells_apart_give_only_what_they_share():
    product = priced("$40", stated=sizes("group", 40))
    assert (product.price, product.currency, product.sku, product.availability) == (40, "USD", None, None)


@pytest.mark.parametrize("prefix", ["", "schema:", "https://schema.org/"])
def test_prefixes_and_references_are_followed(prefix):
    sold = {"@id": "#o", "price": 10, "priceCurrency": "USD", "availability": {"@id": f"{prefix}OutOfStock"}}
    graph = [kettle({"@id": "#o"}, **{"@type": f"{prefix}Product"}), sold]
    named = [{key if key[0] == "@" else prefix + key: value for key, value in each.items()} for each in graph]
    product = priced("", stated={"@graph": named})
    assert (product.price, product.currency, product.availability) == (10, "USD", "OutOfStock")


def test_microdata_with_raised_cents():
    box = "<div itemscope itemtype=http://schema.org/Offer><i itemprop=price>129<sup>97</sup></i></div>"
    assert shop(box).product.price == Decimal("129.97")


@pytest.mark.parametrize("stated", [None, "InStock"])
@pytest.mark.parametrize(
    "notice",
    [
        "Sold out", "Not in stock", "No longer in stock", "This item isn't currently in stock",
        "In stock: No", "Email me when back in stock", "Back in stock soon", "Ikke på lager", "Ej i lager",
        "Nicht auf Lager", "Derzeit nicht mehr lieferbar", "Bald wieder verfügbar", "Pas en stock",
        "Bientôt disponible", "No disponible", "Sin stock", "Non disponibile", "Sem estoque",
        "Niet meer op voorraad", "Niedostępny", "Není skladem", "Нет в наличии", "Ei varastossa",
        "Stokta yok", "غير متوفر", "在庫がありません", "没有货", "품절",
    ],
)  # fmt: skip
def test_a_notice_of_no_stock_beats_stale_markup(notice, stated):
    product = priced("$5", f"<p>{notice}", stated=kettle(offer(5, availability=stated)))
    assert product.availability == "OutOfStock"


@pytest.mark.parametrize(
    ("stated", "box", "availability"),
    [
        ("InStock", "<button disabled>Sold out</button>", "OutOfStock"),
        ("InStock", f"<p class=stock>Out of stock</p>{BUY}", "OutOfStock"),
        ("InStock", f"<p>Sold out</p><div class=related><p>Jug</p>{BUY}</div>", "OutOfStock"),
        ("InStock", f"<span class=badge>Sold out</span>{BUY}", "InStock"),
        ("InStock", "<div class=swatches><label>S – sold out</label><label>L</label></div>", "InStock"),
        ("InStock", "<p>Pickup currently unavailable", "InStock"),
        ("InStock", "<p>Almost sold out", "InStock"),
        ("InStock", "<button disabled>Add to cart</button>", "InStock"),
        ("OutOfStock", f"<p>In stock</p>{BUY}", "InStock"),
        ("OutOfStock", BUY, "OutOfStock"),
        ("BackOrder", "<p>Out of stock", "BackOrder"),
        (None, "<p>Only 10 in stock", "InStock"),
        (None, "<p>På lager", "InStock"),
        (None, "<p>Nu op voorraad", "InStock"),
        (None, "<p>Plus de 10 en stock", "InStock"),
        (None, "<p>Plus en stock", "OutOfStock"),
        (None, "<p>0 in stock", "OutOfStock"),
        ("InStock", "<p>Available in 3 finishes<p>Not available in Canada", "InStock"),
        (None, "<button disabled>Add to cart</button>", None),
    ],
)
def test_stock_is_the_products_own(stated, box, availability):
    assert priced("$5", box, stated=kettle(offer(5, availability=stated))).availability == availability


def test_specifications_leave_out_the_terms_of_sale_and_slogans():
    lines = "<p>Material: Enamel<p>Delivery: 2 days"
    lines += "<p>Our promise: we will mend it for as long as you care to own it"
    rows = "<table class=specs><tr><th>Volume\u200f<td>\u200e2 l<tr><th>Price<td>$5"
    rows += "<tr><th>Gift box<td>$2</table>"
    box = f"<div class=description><p>{PROSE}</p>{lines}</p>{rows}<p>{PROSE}</div>"
    assert priced("$5", box).specifications == {"Material": "Enamel", "Volume": "2 l"}


@pytest.mark.parametrize("is_distinct", [False, True], ids=["one object", "many objects"])
def test_references_that_multiply_or_loop_are_followed_a_bounded_number_of_times(is_distinct, monkeypatch):
    names = [f"#{n * is_distinct}" for n in range(120)]
    links = [{"@id": name} for name in names]
    keys = ("hasVariant", "offers", "priceSpecification", "author", "brand", "about")
    graph = [
        {"@id": name, "price": 5, "name": ["x"] * 120, **dict.fromkeys(keys, links)} for name in set(names)
    ]
    own = {"@type": ["Product", "Article"], "name": "Blue kettle", **dict.fromkeys(keys, links)}
    given_out, values = [], linked_data.LinkedData.values

    def counted(self, item, key):
        given_out.append(len(found := values(self, item, key)) + 1)
        assert len(given_out) < 10 * linked_data.MOST_STEPS
        return found

    monkeypatch.setattr(linked_data.LinkedData, "values", counted)
    assert priced("$5", stated=[own, *graph]).price == 5
    assert sum(given_out) < 10 * linked_data.MOST_STEPS

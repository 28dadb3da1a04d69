"""The numbers by which a product is known: the shop's own, and its bar code."""

import re
from itertools import chain

from pagepith.fields.page_view import PageView
from pagepith.lazy import regex

_SKU_LABEL = (
    r"sku|asin|(?:item|product|article|art|catalog(?:ue)?|cat|style|stock|part|ad|listing|post)\.? ?(?:#"
    r"|no\b|number|code|id\b|ref\b)|r[eé]f(?:[eé]rence|erencia|erência|erentie)?\b"
    r"|art(?:ikel)?[-. ]{0,2}(?:nr|nummer|code)|(?:bestell|produkt|anzeigen)-?(?:nr|nummer|id)|(?:id"
    r"|num[eé]ro|n[°º]|c[oó]d(?:e|ice|igo)?)\.? (?:d[eo'’]l? ?)?(?:l['’])?(?:produ\w+|prodotto|art[ií]c\w+)"
    r"|c[oó]d(?:ice|igo)?\b|kod(?: produktu)?|[sš]ifra(?: [^\W\d]+)?|varenummer|tuotenumero|cikkszám|артикул"
    r"|код товара|κωδικός|商品(?:番号|编号|編號|コード)|品番|货号"
    r"|(?:item|article|artikel|style)(?= ?:)|web ?(?:id|code)|internet ?#|cod produs|kód(?: produktu| zboží)?"
    r"|(?:numer|nr) (?:katalogowy|artykułu|produktu)|indeks|varenr|tuotekoodi|tootekood|prekės kodas"
    r"|termékkód|(?:ürün|stok) kodu|κωδικός προϊόντος|код(?: продукта| товару| на продукта|(?= ?:))|арт\b"
    r"|kode produk|mã (?:sản phẩm|sp)|รหัสสินค้า|מק[\"״]ט|رمز المنتج|상품 ?(?:번호|코드)|商品编码|貨號"
)
_SKU = regex(rf"(?<!\w)(?:{_SKU_LABEL})[ .:：#°º]{{0,5}}((?=[\w./-]{{0,30}}\d)\w[\w./-]{{1,30}}\w)", re.I)
_ANOTHER_CODE = regex(r"promo|coupon|discount|postal|post code|zip|\buse |\bbar|fiscal|fabri|herstell", re.I)
_GTIN = regex(r"\b(?:gtin|ean|upc|isbn|jan|barcode)(?:[- ]?1[0234]\b)?\D{0,12}(\d[\d-]{7,17})", re.I)
_DIGIT = regex(r"\d")
_SERIAL = regex(r"(?<!\d)\d{5,14}(?!\d)")
_LONGEST_LINE, _LONGEST_LABEL, _BLOCKS_BEFORE, _MOST_BLOCKS = 120, 30, 10, 1500


def find_sku(view: PageView, lines: list[str], stated: list[str], named: list[str]) -> str | None:
    """A stated code that the page shows, or else a printed one, since shoppers quote what they see."""
    url = view.page.url or view.page.head.canonical or ""
    numbered = filter(_DIGIT.search, lines)
    printed = (
        found[1] for line in numbered if (found := _SKU.search(line)) and not _ANOTHER_CODE.search(line)
    )
    seen = (sku for sku in stated[:20] if any(sku in line for line in lines))
    in_address = _SERIAL.findall(url[:500])
    repeated = (serial for serial in in_address if any(serial in _SERIAL.findall(line) for line in lines))
    return next(chain(seen, printed, stated, named, repeated), None)


def find_gtin(lines: list[str], stated: list[str]) -> str | None:
    printed = (found[1] for line in filter(_DIGIT.search, lines) if (found := _GTIN.search(line)))
    return next(filter(_is_gtin, (re.sub(r"[ -]", "", code) for code in chain(stated, printed))), None)


def short_lines(view: PageView, headline: int) -> list[str]:
    """Those outside related products and the footer. One that may be a label has the next joined to it."""
    aside = view.layout.lies_in("footer", "related", "carousel", after=headline)
    # A gallery beside the headline is often named as a carousel, and may hold the code.
    aside[headline : headline + _BLOCKS_BEFORE] = False
    start = max(headline - _BLOCKS_BEFORE, 0)
    texts = [text for block, text in enumerate(view.texts[start:][:_MOST_BLOCKS], start) if not aside[block]]
    lines = [line for text in texts for line in text.split("\n") if len(line) <= _LONGEST_LINE]
    pairs = zip(lines, [*lines[1:], ""], strict=False)
    return [
        f"{line} {after}" if len(line) <= _LONGEST_LABEL and " " not in after else line
        for line, after in pairs
    ]


def _is_gtin(code: str) -> bool:
    if not (code.isascii() and code.isdigit() and len(code) in (8, 12, 13, 14) and int(code)):
        return False
    return sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(reversed(code))) % 10 == 0

"""Writes how languages and currencies print numbers, from the CLDR data in Babel.

python -m pagepith_training.metadata.numbers
"""

import json
import re
from collections import Counter
from datetime import date

from babel import Locale, localedata
from babel.core import get_cldr_version, get_global
from babel.numbers import get_currency_precision, get_decimal_symbol, get_territory_currencies

from pagepith.fields.notation import NOTATIONS_PATH
from pagepith_training.metadata.months import ALIASES, widely_used

# Everyday forms that CLDR lacks.
_ADDITIONS = {
    "en": {"bn": 9, "mn": 6, "lakh": 5, "lakhs": 5, "lac": 5, "crore": 7, "crores": 7, "cr": 7},
    "es": {"millon": 6},
    "id": {"k": 3},
}
_COMPACT_PATTERN = re.compile(r"(0+)\s?([^\s0¤]+)")
_LARGEST_POWER = 9
# Old pages print prices in currencies that have since been replaced.
_IN_USE_SINCE = date(2010, 1, 1)


def decimal_marks(locales: list[Locale]) -> dict[str, str]:
    """For each language, and for each region that differs from its language."""
    marks = {each.language: get_decimal_symbol(each) for each in locales if str(each) == each.language}
    marks |= {alias: marks[tag] for alias, tag in ALIASES.items() if tag in marks}
    for each in locales:
        if each.territory and (mark := get_decimal_symbol(each)) != marks[each.language]:
            marks[f"{each.language}-{each.territory.lower()}"] = mark
    return marks


def scale_words(locales: list[Locale]) -> dict[str, dict[str, int]]:
    """For each language, the power of ten that each word such as `million` stands for."""
    words: dict[str, dict[str, int]] = {}
    for locale in (each for each in locales if str(each) == each.language):
        own = words[locale.language] = dict(_ADDITIONS.get(locale.language, {}))
        for plurals in locale.compact_decimal_formats.values():
            for size, form in (pair for forms in plurals.values() for pair in forms.items()):
                if found := _COMPACT_PATTERN.fullmatch(form.pattern.replace("'", "")):
                    power = len(size) - len(found[1])
                    if 0 < power <= _LARGEST_POWER:
                        own.setdefault(found[2].lower().rstrip("."), power)
    return words | {alias: words[tag] for alias, tag in ALIASES.items() if tag in words}


def currencies(marks: dict[str, str]) -> dict[str, tuple[int, str]]:
    """Each currency's decimals, and the decimal mark of most countries that use it."""
    votes: dict[str, Counter[str]] = {}
    for territory, languages in sorted(get_global("territory_languages").items()):
        ranked = sorted(languages, key=lambda name: -languages[name]["population_percent"])
        official = [name for name in ranked if languages[name]["official_status"]] or ranked or ["en"]
        language = official[0].partition("_")[0]
        mark = marks.get(f"{language}-{territory.lower()}") or marks.get(language, ".")
        for code in get_territory_currencies(territory, _IN_USE_SINCE, date.max):
            votes.setdefault(code, Counter())[mark] += 1
    return {code: (get_currency_precision(code), own.most_common(1)[0][0]) for code, own in votes.items()}


def main() -> None:
    wanted = widely_used()
    locales = [each for each in map(Locale.parse, localedata.locale_identifiers()) if each.language in wanted]
    locales.sort(key=str)
    marks = decimal_marks(locales)
    source = f"Unicode CLDR {get_cldr_version()}. Copyright Unicode, Inc., under the Unicode License v3."
    tables = {
        "source": source,
        "decimal_marks": marks,
        "currencies": currencies(marks),
        "scale_words": {language: words for language, words in scale_words(locales).items() if words},
    }
    lines = (
        f'"{name}": {json.dumps(each, ensure_ascii=False, sort_keys=True)}' for name, each in tables.items()
    )
    NOTATIONS_PATH.write_text("{" + ",\n".join(lines) + "}\n", "utf-8")


if __name__ == "__main__":
    main()

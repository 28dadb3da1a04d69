"""Writes the month names that pagepith reads dates with, from the CLDR data in Babel.

python -m pagepith_training.metadata.months
"""

import json
from collections import defaultdict

from babel import Locale, localedata
from babel.core import get_cldr_version, get_global

from pagepith.metadata.months import MONTHS_PATH, month_key

# Languages with two tags in use, and everyday forms that CLDR lacks.
ALIASES = {"no": "nb", "tl": "fil", "iw": "he", "in": "id"}
_ADDITIONS = {"de": {"mrz": 3}, "id": {"agt": 8, "ags": 8, "nopember": 11}}
_UNUSED_SCRIPTS = ("Dsrt", "Shaw")


def widely_used() -> set[str]:
    """Official somewhere, or spoken by a twentieth of some country."""
    return {
        language.partition("_")[0]
        for languages in get_global("territory_languages").values()
        for language, use in languages.items()
        if use["official_status"] in ("official", "de_facto_official", "official_regional")
        or use["population_percent"] >= 5
    }


def month_names() -> dict[str, list[str]]:
    """For each language, each month's names in all its regions and scripts, joined by bars."""
    wanted = widely_used()
    meanings: defaultdict[str, defaultdict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for identifier in localedata.locale_identifiers():
        locale = Locale.parse(identifier)
        if locale.language in wanted and locale.script not in _UNUSED_SCRIPTS:
            for use in ("format", "stand-alone"):
                for width in ("wide", "abbreviated"):
                    for number, name in locale.months[use][width].items():
                        # Numbered months, as in Chinese, are read as numbers. Vietnamese spells `month` out.
                        if not any(map(str.isdigit, name)) or locale.language == "vi":
                            meanings[locale.language][month_key(name)].add(number)
    for language, names in _ADDITIONS.items():
        for name, number in names.items():
            meanings[language][name].add(number)
    meanings.update({alias: meanings[tag] for alias, tag in ALIASES.items() if tag in meanings})
    return {
        language: [
            "|".join(sorted(name for name, numbers in names.items() if numbers == {month}))
            for month in range(1, 13)
        ]
        for language, names in sorted(meanings.items())
    }


def main() -> None:
    source = f"Unicode CLDR {get_cldr_version()}. Copyright Unicode, Inc., under the Unicode License v3."
    lines = (f'"{tag}": {json.dumps(names, ensure_ascii=False)}' for tag, names in month_names().items())
    languages = ",\n".join(lines)
    MONTHS_PATH.write_text(f'{{"source": "{source}", "languages": {{\n{languages}\n}}}}\n', "utf-8")


if __name__ == "__main__":
    main()

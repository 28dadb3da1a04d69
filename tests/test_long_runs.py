"""No regular expression, and no part of a page, may cost the square of a long run of one thing.

Nothing is measured here. The runs are so long that a linear pass is a thousandth of the watchdog's patience.
"""

import importlib
import json
import pkgutil
import re
import signal
from contextlib import contextmanager, suppress
from html import escape
from pathlib import Path

import pytest

import pagepith
from pagepith.errors import NotHtmlError
from pagepith.explain.report import explain
from tests.pages import PROSE, URL

LENGTH = 60_000
UNITS = (
    *" \n\t\xa0aA1.,-_/\\:;|<>(){}[]$%&#@*`'\"^=é字",
    "a ",
    "A. ",
    "1 ",
    "1.",
    "a-",
    "a/",
    ", ",
    "\\a",
    "<a",
    "/*",
)


@contextmanager
def watchdog(cpu_seconds, subject):
    def bark(*_):
        pytest.fail(f"stuck on {subject}")

    earlier = signal.signal(signal.SIGVTALRM, bark)
    signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


def compiled_patterns():
    """Each with whether it is only ever tried at the start of a text."""
    found = {}
    for module in pkgutil.walk_packages(pagepith.__path__, "pagepith."):
        if not module.name.endswith("__main__"):
            loaded = importlib.import_module(module.name)
            for name, value in vars(loaded).items():
                if isinstance(value, re.Pattern):
                    source = Path(loaded.__file__).read_text("utf-8", "replace")
                    uses = found.setdefault(value, (f"{module.name}.{name}", set()))[1]
                    uses.update(re.findall(rf"(?<!\w){name}\.(\w+)", source))
    return [
        pytest.param(pattern, bool(uses) and uses <= {"match", "fullmatch"}, id=name)
        for pattern, (name, uses) in found.items()
    ]


def hunt(pattern, is_anchored):
    """Runs of every unit and of the pattern's own words, bare and after each of those words."""
    source = pattern.pattern.decode("latin-1") if isinstance(pattern.pattern, bytes) else pattern.pattern
    words = list(dict.fromkeys(re.findall(r"(?<![\\\w])[^\W\d_]{2,}", source)))[:4]
    openings = [("", unit) for unit in (*UNITS, *words)] + [(word, unit) for word in words for unit in " a1"]
    for opening, unit in openings:
        text = opening + unit * (LENGTH // len(unit)) + "\x01"
        text = text.encode() if isinstance(pattern.pattern, bytes) else text
        with watchdog(2, f"{opening!r} and a run of {unit!r}"):
            pattern.fullmatch(text) if is_anchored else pattern.findall(text)


@pytest.mark.parametrize(("pattern", "is_anchored"), compiled_patterns())
def test_a_pattern_is_linear(pattern, is_anchored):
    hunt(pattern, is_anchored)


def test_the_watchdog_catches_a_quadratic_pattern():
    with pytest.raises(pytest.fail.Exception, match="stuck on"):
        hunt(re.compile(r"\s*\s*,"), is_anchored=False)


def page_full_of(run):
    text = escape(run)
    stated = json.dumps(
        {"@type": "Article", "headline": run, "author": run, "datePublished": run, "keywords": run}
    )
    return f"""<html lang="{text}"><title>a{text}</title><base href="/{text}">
    <style>.a{run.replace("<", "")}</style>
    <meta name=author content="a{text}"><meta name=date content="{text}">
    <meta name=description content="{text}">
    <script type=application/ld+json>{stated.replace("<", "")}</script>
    <article><h1>Ferry{text}sold</h1><p class=byline>By Ann Lee{text}x <time datetime="{text}">{text}x</time>
    <p style="{text}" class="{text}" id="{text}">{PROSE}{text}x <a href="{text}">a</a> <sup>{text}1</sup>
    <img src="{text}" srcset="{text}" alt="{text}"><img class=latex src=a.png alt="{text}">
    <script type=math/tex>{run.replace("<", "")}\n</script><math><mi>{text}</mi></math>
    <pre class="language-{text}">a{text}b</pre><table><tr><th>a<th>b<tr><td>{text}x<td>c</table></article>"""


@pytest.mark.parametrize("unit", UNITS)
def test_a_page_is_linear_wherever_it_has_a_run(unit):
    run = unit * (LENGTH // len(unit))
    with watchdog(20, f"a page with runs of {unit!r}"):
        result = pagepith.extract(page_full_of(run), URL + run, options=pagepith.Options(include="article"))
        assert "ferry leaves" in result.to_record().markdown and "ferry leaves" in result.html
        assert result.chunks() and explain(result)
        for bare in (f"a{run}b", f"<p>Enable{run}b", f"a{run}b".encode("euc_jp", "replace") + b"\xfc\xe2"):
            with suppress(NotHtmlError):
                pagepith.extract(bare).to_record()


def test_nested_buttons_are_not_each_read_whole():
    page = f"<h1>Kettle</h1><p>$5.00</p>{'<div><a class=btn><object>' * 300}{'word ' * 1_600_000}"
    with watchdog(10, "nested buttons"):
        assert pagepith.extract(page, options=pagepith.Options(page_type="product")).product.price == 5

import pytest

from tests.pages import texts

STACK = "<mfrac linethickness=0pt><mi>n</mi><mi>k</mi></mfrac>"
MATHML = {
    f"<mi>p</mi><mo>(</mo>{STACK}<mo>)</mo>": r"p\binom{n}{k}",
    f"<mfenced>{STACK}</mfenced>": r"\binom{n}{k}",
    STACK: r"\genfrac{}{}{0pt}{}{n}{k}",
    "<mfrac linethickness=0.5px><mi>n</mi><mi>k</mi></mfrac>": r"\frac{n}{k}",
    "<mover><mi>x</mi><mo>¯</mo></mover>": r"\overline{x}",
    "<mover><mi>v</mi><mo>→</mo></mover>": r"\vec{v}",
    "<mover><mo>=</mo><mi>d</mi></mover>": r"\overset{d}{=}",
    "<menclose notation=box><mi>x</mi></menclose>": r"\boxed{x}",
    "<mfenced open=| close=|><mi>x</mi></mfenced>": "|x|",
    "<mfenced open=[ separators=';'><mi>a</mi><mi>b</mi></mfenced>": "[a; b)",
    "<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>": "{}_{6}^{14}C",
    "<mi mathvariant=double-struck>R</mi>": r"\mathbb{R}",
}
FRACTION = (
    "<span class=katex><span class=katex-html aria-hidden=true><span class=mfrac><span class=vlist>"
    "<span>b</span><span></span><span>a</span></span></span></span></span>"
)
TYPESET = {
    FRACTION: r"\frac{a}{b}",
    f"<span data-latex='a/b'>{FRACTION}</span>": "a/b",
    f"<span data-formula='$a/b$'>{FRACTION}</span>": "a/b",
    "<mjx-container><mjx-math data-latex='a^2'></mjx-math></mjx-container>": "a^2",
    "<span data-math=katex>plain</span>": "plain",
    "<span data-math=true>plain</span>": "plain",
}


@pytest.mark.parametrize(("mathml", "tex"), MATHML.items())
def test_mathml_keeps_its_meaning(mathml, tex):
    assert texts(f"<p><math>{mathml}</math>") == [tex]


def test_a_setting_on_a_wrapper_is_no_formula():
    assert texts("<div data-math=auto><p>so <math><mi>x</mi></math> holds</div>") == ["so x holds"]


@pytest.mark.parametrize(("html", "tex"), TYPESET.items())
def test_a_formula_without_mathml(html, tex):
    assert texts(f"<p>so {html} holds") == [f"so {tex} holds"]

import re

import pytest

from tests.pages import whole

DROPPED = ("Credit", "Photo: Ann Lee", "Image", "Other story", "Headline")
WITHOUT_CAPTIONS = [
    "<div><div><figure><div><span>Image</span><img src=a.jpg></div><figcaption>Credit</figure></div></div>",
    "<div class=x1><div><img src=a.jpg></div><div>Photo: Ann Lee</div></div>",
    "<div class=wp-caption><a href=big.jpg><img src=a.jpg></a><p class=wp-caption-text>Credit</div>",
    "<div>Credit</div><div><figure><img src=a.jpg><figcaption><a href=/a>Credit</a></figure></div><p>Credit",
]
OF_SOMETHING_ELSE = [
    "<div><figure><img src=a.jpg></figure><h3>Other story</h3></div>",
    "<div><figure><img src=a.jpg></figure><a href=/other>Other story</a></div>",
    "<div><figure><a href=/other><img src=a.jpg></a><figcaption>Credit</figure></div>",
    "<div class=related><figure><img src=a.jpg><figcaption>Credit</figure></div>",
    "<div><img src=a.jpg><p>Other story</div>",
]
TWINS = [
    "<img class='hidden dark:block' src=b.png><img class=dark:hidden src=a.png>",
    "<img src=a.png#only-light><img src=b.png#only-dark>",
    "<img class=themedImage--light_x src=a.png><img class=themedImage--dark_y src=b.png>",
    "<div class=img-dark><img src=b.png alt=Plan></div><div><img src=a.png alt=Plan></div>",
    "<div><a href=b.png><img src=a.png></a></div><div><img src=b.png></div>",
    "<figure><img src=a-300x200.jpg><figcaption>c</figure><div class=lightbox><img src=a.jpg></div>",
    "<img src=a.png alt=Plan><div class=zoom-overlay><img src=b.png alt=Plan></div>",
    "<div><img src='a.jpg?w=400'></div><div><img src='a.jpg?w=1600'></div>",
    "<img class=desktop src=a.png alt=Plan><img class=mobile src=b.png alt=Plan>",
]
PAIRS = [
    "<img src=roast-light.png alt=Light><img src=roast-dark.png alt=Dark>",
    "<div class=bg-light><img src=a.png></div><div class=bg-dark><img src=b.png></div>",
    "<img src='a.png?id=1'><img src='a.png?id=2'>",
    "<a class=lightbox><img src=a.png alt=Trip></a><a class=lightbox><img src=b.png alt=Trip></a>",
    "<img src=a.png><p>c</p><img src=a.png>",
    "<ul><li><img src=a.png><li><img src=a.png></ul>",
]


def pictures(html, before="<p>a</p>", after="<p>b</p>"):
    markdown = whole(f"<article>{before}{html}{after}</article>", drop=DROPPED).markdown
    return re.findall(r"!\[\w*\]\(https://site.example/notes/(\w+)", markdown)


@pytest.mark.parametrize("html", WITHOUT_CAPTIONS)
def test_a_picture_stays_when_its_caption_goes(html):
    assert pictures(html) == ["a"]


def test_a_run_of_pictures_stays():
    figures = (f"<figure><img src=p{n}.jpg><figcaption>Credit</figure>" for n in range(8))
    assert pictures("".join(figures)) == [f"p{n}" for n in range(8)]


def test_the_lead_picture_stays_but_none_above_the_headline():
    figure = "<div><figure><img src=a.jpg><figcaption>Credit</figure><p>Credit</div>"
    assert pictures(figure, before="<h1>Headline</h1>") == ["a"]
    assert pictures(figure, before="", after="<h1>Headline</h1><p>b") == []


@pytest.mark.parametrize("html", OF_SOMETHING_ELSE)
def test_a_teasers_picture_goes_with_it(html):
    assert pictures(html) == []


@pytest.mark.parametrize("html", TWINS)
def test_twins_appear_once(html):
    assert pictures(html) == ["a"]


@pytest.mark.parametrize("html", PAIRS)
def test_two_pictures_are_not_twins(html):
    assert len(pictures(html)) == 2

import numpy as np
import pytest

from pagepith.fields._core import frames_of, gain_of, kind_of, names_of, phrases_of, repeats
from pagepith.fields.stamps import stamp_start
from pagepith.page.read import read_page
from pagepith.render._core import texts_in

CARDS = "".join(f"<li><div class='card{n} card'><p>Name {n}<p>Price {n}</div>" for n in range(3))


def test_like_containers_make_one_group_however_many_ways_they_are_alike():
    containers = list(read_page(f"<h1>Shop</h1><ul>{CARDS}</ul>").containers)
    items, cards = repeats(containers, 3)
    assert [kind_of(each) for each in (*items, *cards)] == [("li",)] * 3 + [("div", "card")] * 3
    assert frames_of(containers, cards) == items
    sums = np.array([0.0, 9, 10, 13, 13, 12, 12, 21])
    assert (gain_of(cards, sums), gain_of(cards, sums, 0.5)) == (4 - 1 + 9, 2 + 3)


def test_nested_like_containers_are_offered_from_within_and_from_without():
    page = read_page("<div class=c>a<div class=c>b</div></div>" * 2)
    groups = [[(each.lo, each.hi) for each in group] for group in repeats(list(page.containers), 2)]
    assert groups[:2] == [[(1, 2), (3, 4)], [(0, 2), (2, 4)]]


def test_names_and_phrases():
    page = read_page("<p id=Top class=postDate>By <a href=/u rel=Author><b> Änn \n Lee</b></a> <br>today")
    phrases = phrases_of(page.table, 0)
    assert [(text, href) for _, text, _, _, href in phrases] == [("By", ""), ("Änn Lee", "/u"), ("today", "")]
    assert names_of(*phrases[1][2], page.containers[1]) == "author post-date top"


def test_each_container_s_text_is_that_of_its_kept_blocks():
    page = read_page("<div><p>a<p>b<p>c</div><div><p>d<ul><li>e<li>f</ul></div>")
    keep = np.array([True, False, True, True, True, True])
    assert texts_in(page, keep, page.table.containers_tagged(["div"])) == ["a\n\nc", "d\n\ne\nf"]


@pytest.mark.parametrize(
    ("line", "start"),
    [("İLKİN, 3 MAY 2024", 7), ("Ann YESTERDAY", 4), ("Ann 2 Hours Ago", 4), ("Ann 2", None)],
)
def test_a_stamp_is_found_in_any_case(line, start):
    assert stamp_start(line) == start

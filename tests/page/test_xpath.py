from pagepith.explain.report import explain
from pagepith.page.read import read_page
from pagepith.page.xpath import XPaths
from tests.pages import whole


def test_a_path_can_be_cut_to_its_last_steps():
    xpaths = XPaths(read_page("<div><p>a</p><p>b</p></div>"))
    assert [xpaths.of(3, most) for most in (2, 4)] == ["…/div/p[2]", "/html/body/div/p[2]"]


def test_explain_reads_only_the_end_of_a_deep_block_s_path():
    assert explain(whole("<div>a" * 3000)).count('title="…/div/') == 3000 - 29

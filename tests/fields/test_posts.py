import pytest

import pagepith
from pagepith import Options, Post
from tests.pages import GFM, PROSE, article

URL = "https://boats.example/t/12"
SAID = [
    (
        "ann_lee",
        "Has anyone rowed across the sound in winter? I am told that the current is strong at the point.",
    ),
    ("Bo", "I did it twice last year, and both times I waited for slack water before I left the slip."),
    ("cyd7", "Thanks!"),
    ("ann_lee", "That is good to know. I will wait for a calm morning and take the ferry back if I must."),
]
LAYOUTS = {
    "divs": """<div class=x id=p{n}00><div class=y><a href=/u/{name}>{name}</a>
        <p>Joined: 3 Jan 2019<p>Posts: 1{n}</div>
        <div class=z><a href=#p{n}00>{n} March 2024</a></div>
        <div class=w>{text}</div><a href=/r/{n}>Reply</a></div>""",
    "table rows": """<tr><td class=h><a href=/u/{name}>{name}</a> <a href=#p{n}00>2024-03-0{n} 10:15</a>
        <tr><td class=t>{text}""",
    "list": """<li id=p{n}00><div class=b><p>{text}</p></div>
        <footer>by <a href=/u/{name}>{name}</a>
        <time datetime=2024-03-0{n}T10:00Z>some time ago</time></footer>""",
}
WRAPPERS = {"divs": "<div>{}</div>", "table rows": "<table>{}</table>", "list": "<ol>{}</ol>"}


def posted(layout, said=SAID):
    posts = (LAYOUTS[layout].format(n=n, name=name, text=text) for n, (name, text) in enumerate(said, 1))
    return WRAPPERS[layout].format("".join(posts))


def thread(body, **options):
    html = f"<html lang=en><title>Rowing across | Boats</title><h1>Rowing across</h1>{body}"
    return pagepith.extract(html, URL, options=Options(page_type="forum", **options))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_posts_are_found_by_their_repeated_structure(layout):
    result = thread(posted(layout))
    assert result.posts == [
        Post(name, f"https://boats.example/u/{name}", f"2024-03-0{n}", text, text, f"{URL}#p{n}00")
        for n, (name, text) in enumerate(SAID, 1)
    ]
    assert f"## Bo · 2024-03-02\n\n{SAID[1][1]}" in result.markdown
    assert "<h2>cyd7 · 2024-03-03</h2>\n<p>Thanks!</p>" in result.html


def test_posts_need_no_dates():
    post = "<div class=x><a href=/members/{0}>{0}</a><div class=w><p>{1}</div><a href=/reply>Reply</a></div>"
    posts = thread("".join(post.format(*said) for said in SAID)).posts
    assert [(post.author, post.text, post.date) for post in posts] == [(*said, None) for said in SAID]


def test_each_post_is_a_chunk_with_its_own_address():
    result = thread(posted("divs"))
    for chunks in (result.chunks(), result.to_record().chunks()):
        assert [chunk.url for chunk in chunks] == [post.url for post in result.posts]
        assert chunks[1].headings == ("Rowing across", "Bo · 2024-03-02")


def test_a_question_comes_before_its_answers():
    question = (
        f"<section><div class=asked><p>{PROSE}</div><p>Asked by <a class=author href=/u/dee>dee</a></section>"
    )
    posts = thread(question + posted("divs")).posts
    assert [post.author for post in posts] == ["dee", *(name for name, _ in SAID)]
    assert posts[0].text == PROSE.strip()


def test_a_name_stays_text():
    result = thread(posted("list", [("*a*&lt;b&gt;", PROSE), *SAID]).replace("/u/*a*&lt;b&gt;", "/u/a"))
    assert "<h2>*a*&lt;b&gt; · 2024-03-01</h2>" in GFM.render(result.markdown)


def test_what_the_caller_leaves_out_stays_out():
    result = thread(posted("divs"), only="#p100 .w, #p200 .w")
    assert [post.author for post in result.posts] == ["ann_lee", "Bo"] and "Thanks" not in result.markdown


@pytest.mark.parametrize(
    "wrapper", ["<div id=comments>{}</div>", "<div class=reviews>{}</div>", "<div>{}</div>"]
)
def test_comments_and_reviews_are_posts_only_when_asked_for(wrapper):
    html = article(extra=f"</p><p>{PROSE * 3}") + wrapper.format(posted("divs"))
    assert pagepith.extract(html, URL, options=Options(page_type="article")).posts == []
    result = pagepith.extract(html, URL, options=Options(page_type="article", comments=True))
    assert [(post.author, post.text) for post in result.posts] == SAID
    assert SAID[1][1] in result.content and "### Bo · 2024-03-02" in result.markdown


def test_teasers_for_other_stories_are_no_comments():
    teasers = "".join(
        f"<div class=t><h3><a href=/s/{n}>The story of number {n} and its boat</a></h3>"
        f"<p>By <a href=/u/{name}>{name}</a>, {n} March 2024<div class=e>{text}</div></div>"
        for n, (name, text) in enumerate(SAID, 1)
    )
    options = Options(page_type="article", comments=True)
    assert pagepith.extract(f"{article()}<aside>{teasers}</aside>", URL, options=options).posts == []

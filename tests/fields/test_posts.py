import pytest

import pagepith
from pagepith import Options, Post
from tests.pages import GFM, PROSE, article
from tests.threads import LAYOUTS, SAID, posted

URL = "https://boats.example/t/12"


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


def test_a_posts_own_headings_stand_under_its_byline():
    said = [
        ("dee", f"{PROSE}</p><h2>Oars</h2><p>Ash is best. {PROSE}</p><h3>Length</h3><p>Long. {PROSE}"),
        *SAID,
    ]
    result = thread(posted("divs", said))
    assert "\n### Oars\n" in result.markdown and "\n#### Length\n" in result.markdown
    assert ("Rowing across", "dee · 2024-03-01", "Oars") in [chunk.headings for chunk in result.chunks()]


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


def said_by(result):
    return [(post.author, post.text) for post in result.posts]


def test_a_threads_content_is_its_posts_without_their_bylines():
    assert thread(posted("divs")).content.removeprefix("Rowing across\n\n").split("\n\n") == [
        t for _, t in SAID
    ]


CARD = "<div class=card><div>{0} <span>{1} March 2024</span></div><div><a href=/u/{2}>{2}</a></div></div>"
EDITS = {
    "a card before the author's": (CARD.format("edited", 20, "ed"), ""),
    "a line after the text": ("", "<div>Last edited by <a href=/users/ed>ed</a> on 20 March 2024</div>"),
    "a line in German": ("<div>Zuletzt bearbeitet von <a href=/users/ed>ed</a> am 20.03.2024</div>", ""),
    "a member who is answered": ("<div>In reply to <a href=/users/ed>ed</a></div>", ""),
}


@pytest.mark.parametrize("kind", EDITS)
def test_neither_an_editor_nor_a_member_who_is_answered_is_the_author(kind):
    before, after = EDITS[kind]
    posts = thread(
        "".join(
            f"<div class=p><div class=t>{text}</div>{before}{CARD.format('answered', n, name)}{after}</div>"
            for n, (name, text) in enumerate(SAID, 1)
        )
    ).posts
    assert [(post.author, post.date) for post in posts] == [
        (name, f"2024-03-0{n}") for n, (name, _) in enumerate(SAID, 1)
    ]


@pytest.mark.parametrize("tag", ["blockquote", "div class=bbcode_quote"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_quoted_member_is_not_the_author(layout, tag):
    quote = (
        f"<{tag}><div><a href=/u/zed>zed</a> wrote on 12 Feb 2024:</div><div>Row!</div></{tag.split()[0]}>"
    )
    said = [(name, quote * (n > 0) + text) for n, (name, text) in enumerate(SAID)]
    posts = thread(posted(layout, said).replace("<p>", "")).posts
    assert [(post.author, post.date[:7]) for post in posts] == [(name, "2024-03") for name, _ in SAID]
    assert all(post.text.endswith(text) for post, (_, text) in zip(posts, SAID, strict=True))


def answer(name, text, remarks=0):
    listed = "".join(
        f"<li class=comment><div class=comment-text>Remark {n} on the tide, the wind and the oars of {name}."
        f"</div><a href=/u/r{n}>r{n}</a> {n} May 2024"
        for n in range(1, remarks + 1)
    )
    signed = f"<div><a href=/u/{name}>{name}</a> 2 March 2024</div>"
    return f"<div class=answer><div class=prose><p>{text}</div>{signed}<ul class=comments>{listed}</ul></div>"


QUESTION = (
    f"<section><div class=asked><p>{PROSE}</div><p>Asked by <a class=author href=/u/dee>dee</a></section>"
)


def test_a_question_with_one_answer_gives_both():
    assert said_by(thread(QUESTION + answer(*SAID[1]))) == [("dee", PROSE.strip()), SAID[1]]


def test_remarks_do_not_take_the_place_of_the_answers():
    answers = answer(*SAID[1], remarks=6) + answer(*SAID[3], remarks=5)
    assert said_by(thread(QUESTION + answers)) == [("dee", PROSE.strip()), SAID[1], SAID[3]]


def test_a_very_long_thread_gives_every_post():
    post = "<div class=x><a href=/u/{0}>{0}</a><div>3 March 2024</div><div class=w>{1} Trip {n}.</div></div>"
    result = thread("".join(post.format(*SAID[n % 2], n=n) for n in range(8000)))
    assert said_by(result) == [(SAID[n % 2][0], f"{SAID[n % 2][1]} Trip {n}.") for n in range(8000)]

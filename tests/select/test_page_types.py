# ruff: noqa: E501
"""Each type's profile, on invented pages in the markup of well-known software."""

import pytest

import pagepith

POSTS = [
    "My chain skips under load in the two smallest sprockets, although the cable tension seems right to me. What should I look at next?",
    "Measure the chain first. If it has stretched by more than half a per cent, the cassette has probably worn to match it.",
    "That was it, thank you. A new chain and cassette cured it, and the shifting is quieter than it has been for a year.",
]
MENU = '<header><nav><a href="/">Home</a> <a href="/m">Members</a> <a href="/s">Search</a></nav></header>'
FOOTER = "<footer><p>© Spoke Club. All rights reserved.</p></footer>"
SIGNATURE = "Three bicycles and counting"
FORUMS = {
    "XenForo": '<article class="message message--post"><div class="message-cell--user"><h4><a href="/u">rider</a></h4></div><div class="message-userContent"><article class="message-body"><div class="bbWrapper">{}</div></article></div><aside class="message-signature">{}</aside></article>',
    "vBulletin": '<li class="postbitlegacy"><div class="userinfo"><a href="/u">rider</a></div><div class="postbody"><blockquote class="postcontent restore">{}</blockquote><div class="signaturecontainer">{}</div></div></li>',
    "phpBB": '<div class="post bg1"><dl class="postprofile"><dt><a href="/u">rider</a></dt></dl><div class="postbody"><div class="content">{}</div><div class="signature">{}</div></div></div>',
    "Discourse": '<div class="topic-body crawler-post"><div class="crawler-post-meta"><a href="/u">rider</a></div><div class="post" itemprop="text"><p>{}</p></div></div>',
    "Q&A": '<div class="answer"><div class="votecell">3</div><div class="answercell"><div class="s-prose js-post-body"><p>{}</p></div><div class="post-signature">{}</div></div></div>',
}  # fmt: skip
MANUALS = {
    "Sphinx": ("sphinxsidebar", "bodywrapper"),
    "Read the Docs": ("wy-nav-side", "rst-content"),
    "MkDocs": ("md-sidebar", "md-content md-content__inner"),
    "Docusaurus": ("theme-doc-sidebar-container", "theme-doc-markdown"),
    "rustdoc": ("sidebar-elems", "docblock"),
    "MDN": ("document-toc", "main-page-content"),
}

both = pytest.mark.parametrize("model", [None, "baseline"])


def extract(title, body, url, model):
    result = pagepith.extract(f"<title>{title}</title>{MENU}{body}{FOOTER}", url, model=model)
    assert "Members" not in result.content and "All rights" not in result.content
    assert 0 < result.page_type_confidence <= 1
    return result


@both
@pytest.mark.parametrize("software", FORUMS)
def test_forum_posts_are_content_and_signatures_are_not(software, model):
    posts = "".join(FORUMS[software].format(post, SIGNATURE) for post in POSTS)
    result = extract(
        "Chain skips",
        f"<h1>Chain skips</h1><div>{posts}</div>",
        "https://forum.spoke.example/threads/chain.7/",
        model,
    )
    assert result.page_type == "forum"
    assert [post for post in POSTS if post not in result.content] == []
    assert SIGNATURE not in result.content


@both
@pytest.mark.parametrize("software", MANUALS)
def test_documentation_loses_its_sidebar(software, model):
    side, main = MANUALS[software]
    body = (
        f'<div class="{side}"><p>You are reading version 2.1 of the manual.</p><ul><li><a href="/i">Installing</a><li><a href="/u">Upgrading</a></ul></div>'
        f'<div class="{main}"><h1>measure()</h1><p>{POSTS[1]}</p><pre><code>chain.measure(links=12)</code></pre><p>Returns the stretch as a fraction.</p></div>'
    )
    result = extract("measure() reference", body, "https://docs.spoke.example/reference/measure.html", model)
    assert result.page_type == "documentation"
    assert POSTS[1] in result.content and "links=12" in result.content
    assert "version 2.1" not in result.content and "Upgrading" not in result.content


@both
def test_a_collection_keeps_every_card_and_no_filter(model):
    names = [
        f"{metal} touring chain, {speed} speed"
        for metal in ("Steel", "Nickel", "Coated")
        for speed in (8, 9, 10, 11)
    ]
    cards = "".join(
        f'<li class="product-card"><img src="/c.jpg"><h3><a href="/products/{i}">{name}</a></h3><p class="price">${i + 20}.00</p></li>'
        for i, name in enumerate(names)
    )
    filters = '<div class="facets"><h2>Filter by</h2><ul><li><label>In stock only</label><li><label>Under ten dollars</label></ul></div>'
    result = extract(
        "Chains",
        f'<main><h1>Chains</h1>{filters}<ul class="product-grid">{cards}</ul></main>',
        "https://spoke.example/collections/chains",
        model,
    )
    assert result.page_type == "collection"
    assert [name for name in names if name not in result.content] == []
    assert "In stock only" not in result.content


@both
def test_a_product_keeps_its_description_and_specifications(model):
    body = (
        '<main class="single-product"><h1>Touring chain</h1><p class="price">$24.00</p><button>Add to cart</button>'
        f'<div class="product-description"><p>{POSTS[1]}</p></div>'
        '<table class="specifications"><tr><th>Links<td>116<tr><th>Weight<td>270 g</table></main>'
    )
    result = extract("Touring chain", body, "https://spoke.example/products/touring-chain", model)
    assert result.page_type == "product"
    assert POSTS[1] in result.content and "270 g" in result.content and "Add to cart" not in result.content


@both
def test_a_service_page_merges_its_sections(model):
    promises = [
        "We collect your bicycle from your door, and we bring it back within two working days.",
        "Our mechanics strip, clean and rebuild the whole drivetrain, so that your team rides on without delay.",
        "We look after fleets of any size, with one fixed price for each month and no call-out charge.",
    ]
    sections = "".join(
        f'<section class="feature"><div><h2>Step {i}</h2><p>{text}</p></div></section>'
        for i, text in enumerate(promises)
    )
    result = extract(
        "Repair services",
        f"<h1>Repair services</h1>{sections}",
        "https://spoke.example/services/repair",
        model,
    )
    assert result.page_type == "service"
    assert [text for text in promises if text not in result.content] == []

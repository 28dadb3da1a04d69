"""A short thread, in three kinds of markup."""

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

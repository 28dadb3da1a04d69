"""What CSS or a generator's markup says survives in the Markdown."""

import pytest

from tests.pages import whole

LISTS = {
    "<ol type=a><li>x<li>y</ol>": "- (a) x\n- (b) y",
    "<ol type=I start=4><li>x<ol><li>y</ol></ol>": "- (IV) x\n  1. y",
    "<ol style='list-style: lower-roman' start=9><li>x</ol>": "- (ix) x",
    "<ol class='upperalpha simple' start=27><li>x</ol>": "- (AA) x",
    "<style>.terms ol{list-style-type:lower-latin}</style><div class=terms><ol><li>x<ol><li>y</div>": (
        "- (a) x\n  1. y"
    ),
    "<ol><li>x<ol type=a start=2><li>y</ol></ol>": "1. x\n   - (b) y",
    "<ol type=a><li><pre>x</pre></ol>": "- (a)\n\n  ```\n  x\n  ```",
    "<ul><li><section><h2><a href=#x>x</a></h2><p>y</section><li><section>z</section></ul>": "## x\n\ny\n\nz",
    "<ol type=1><li>x</ol>": "1. x",
}
STYLES = {
    "<span style='text-decoration-line: line-through'>$9</span> $7": "~~$9~~ $7",
    "<span class='text-sm line-through'>9</span> 7": "~~9~~ 7",
    "<style>.was{text-decoration:line-through}</style><div class=was>9</div>7": "~~9~~\n\n7",
    "<span class='hover:line-through' style='text-decoration:underline'>9</span>": "9",
    "<b style='font-weight:normal'>a <span style='font-weight:700'>b</span></b>": "a **b**",
    "<i>a <span style='font-style:normal'>b</span></i>": "*a* b",
}
SIGNATURES = {
    "<dl><dt class='sig py'><em>class </em><b>A</b>(<em>*args</em>)<a href=s><span class=viewcode-link>"
    "src</span></a><dd>x</dl>": "`class A(*args)` [**src**](https://site.example/notes/s)\n\nx",
    "<dl><dt><code class=descname>f</code>(<em>a</em>)</dl>": "`f(a)`",
    "<div class=member-signature>static&nbsp;<a href=T>T</a>[] f()</div>": "`static T[] f()`",
    "<h4 class=code-header>fn <a href=f>f</a>(&amp;self)</h4>": "#### `fn f(&self)`",
    "<div class=memproto><table><tr><td>int f<td>(<td><em>a</em>,<tr><td><td><td>b)</table></div>": (
        "`int f ( a, b)`"
    ),
    "<div class=sig>Sent from <i>home</i></div>": "Sent from *home*",
}
LANGUAGE_BARS = {
    "<div><div><span>Bash</span><button>Copy</button></div><pre>a</pre></div>": "```bash\na\n```",
    "<div><div>run.sh</div><pre class=language-bash>a</pre></div>": "run.sh\n\n```bash\na\n```",
    "<p>Python<pre>a</pre><p>b": "Python\n\n```\na\n```\n\nb",
}


@pytest.mark.parametrize(("html", "markdown"), (LISTS | STYLES | SIGNATURES | LANGUAGE_BARS).items())
def test_markdown(html, markdown):
    assert whole(html).markdown == markdown


def test_html_has_its_own_ways():
    page = "<ol type=a><li>15<sub>8</sub></ol><p class=tip>b"
    assert whole(page).html == (
        '<ol type="a">\n<li>15<sub>8</sub></li>\n</ol>\n'
        '<blockquote class="alert-tip">\n<p>b</p>\n</blockquote>'
    )

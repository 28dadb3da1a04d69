import json

import pytest

from tests.gazette import address, story

HOSTILE = (
    "<title>&lt;img src=x onerror=alert(1)&gt;</title><script>alert(1)</script><img src=http://127.0.0.1:9/a>"
    "<p>&lt;script&gt;alert(1)&lt;/script&gt; is how a page would try it."
)
MISSING = "<title>404 Not Found</title><h1>Page not found</h1><p>The page that you asked for does not exist."


@pytest.fixture
def folder(tmp_path):
    pages = {str(n): (story(n), address(n)) for n in range(3)}
    pages |= {"hostile": (HOSTILE, "https://b.example/"), "missing": (MISSING, "https://b.example/gone")}
    for name, (page, url) in pages.items():
        (tmp_path / f"{name}.html").write_text(page)
        (tmp_path / f"{name}.json").write_text(json.dumps({"url": url}))
    (tmp_path / "empty.html").touch()
    return tmp_path

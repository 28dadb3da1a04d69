import pytest

import pagepith
from pagepith.select.interstitials import INTERSTITIALS
from tests.pages import PROSE, article


@pytest.mark.parametrize(
    ("html", "warning"),
    [
        ("<title>Shop</title><div id=root></div><script src=app.js></script>", "javascript_required"),
        (
            "<noscript>You need to enable JavaScript to run this app.</noscript><div></div>",
            "javascript_required",
        ),
        (
            "<nav><a href=/>Home</a></nav><div id=app>Loading…</div><script src=a></script>",
            "javascript_required",
        ),
        ("<title>Forum</title><div class=preloader></div>", "javascript_required"),
        ("<title>Just a moment...</title><h1>shop.example</h1><p>This takes a few seconds.", "bot_challenge"),
        ("<h1>shop.example</h1><p>Verify you are human by completing the action below.", "bot_challenge"),
        ("<h1>Sign in</h1><form><label>Password <input type=password></label></form>", "login_wall"),
        (f"<h1>Ferry sold</h1><p>{PROSE}</p><p>Subscribe to continue reading.", "login_wall"),
        (f"<title>Page not found | Courier</title><h1>Oh dear</h1><p>{PROSE}", "error_page"),
        ("<title>502 Bad Gateway</title><center><h1>502 Bad Gateway</h1></center>", "error_page"),
        ("<h1>Seite nicht gefunden</h1><p>Bitte prüfen Sie die Adresse.", "error_page"),
    ],
)
def test_an_obstacle_is_named_and_never_confident(html, warning):
    result = pagepith.extract(html)
    assert warning in result.warnings
    assert result.quality_score < 0.5


@pytest.mark.parametrize(
    "html",
    [
        article("How to mend a 404 Not Found error"),
        article("500 miles by ferry"),
        article("Just a moment of quiet on the pier"),
        article() + "<noscript>Please enable JavaScript.</noscript><form><input type=password></form>",
        article(extra=f"{PROSE * 6} A site may ask you to verify you are human."),
    ],
)
def test_a_page_that_only_speaks_of_obstacles_is_ordinary(html):
    assert INTERSTITIALS.isdisjoint(pagepith.extract(html).warnings)

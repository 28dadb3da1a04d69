import json

import pytest

import pagepith
from pagepith.select.interstitials import INTERSTITIALS
from tests.pages import PROSE

MENU = "<nav><ul>{}</ul></nav>".format("".join(f"<li><a href=/{n}>Section {n}</a>" for n in range(200)))
FILES = "".join(f"<a href=f{n}.tar>release-{n}.tar</a>  12-Mar-2024 10:{n:02}  4.2M\n" for n in range(60))
CONSENT = "<form><button>{}</button><button>{}</button></form>"
PAGES = {
    "parked_domain": [
        ("boats.example", "<h1>boats.example is for sale!</h1><p>Get a price in less than 24 hours."),
        ("Notice", "<p>This domain name has expired. If it is yours, renew it with your registrar."),
        ("boote.example", "<h1>boote.example</h1><p>Diese Domain steht zum Verkauf. Machen Sie ein Angebot."),
        ("Домен", "<h1>Внимание</h1><p>Срок регистрации домена истёк. Продлите его у регистратора."),
        ("提示", "<h1>您好</h1><p>您访问的域名正在出售中，欢迎报价。"),
    ],
    "default_page": [
        ("Welcome to nginx!", "<h1>Welcome to nginx!</h1><p>Further configuration is required."),
        ("Apache2 Debian Default Page: It works", f"<h1>Overview</h1><p>{PROSE * 12}"),
        ("Hosting", "<h1>Bienvenido</h1><p>Esta es la página por defecto de su alojamiento."),
    ],
    "account_suspended": [
        (
            "Contact support",
            "<h1>Sorry</h1><p>This Account has been suspended. Contact your hosting provider.",
        ),
        ("Cuenta suspendida", "<h1>Cuenta suspendida</h1><p>Póngase en contacto con su proveedor."),
    ],
    "coming_soon": [
        (
            "Pier Bakery",
            "<h1>Coming Soon</h1><p>Leave your address, and we will write when the ovens are warm.",
        ),
        ("Bäckerei", "<h1>Willkommen</h1><p>Hier entsteht in Kürze unsere neue Webseite."),
        ("桟橋パン", "<h1>桟橋パン</h1><p>ホームページはただいま準備中です。"),
    ],
    "maintenance": [
        ("Shop", "<h1>We’ll be back soon!</h1><p>Sorry for the trouble."),
        ("Maintenance", "<p>Briefly unavailable for scheduled maintenance. Check back in a minute."),
        ("Boutique", "<h1>Désolé</h1><p>Notre site est actuellement en maintenance. Revenez plus tard."),
    ],
    "directory_index": [
        ("Index of /pub/releases", f"<h1>Index of /pub/releases</h1><pre>{FILES}</pre>"),
        ("files.example - /pub/", "<h1>files.example - /pub/</h1><pre>[To Parent Directory]\n a.zip</pre>"),
    ],
    "no_results": [
        (
            "Search",
            "<h1>Search: oarlock</h1><p>Sorry, but nothing matched your search terms. Try other words.",
        ),
        ("Suche", "<h1>Suche</h1><p>Ihre Suche nach „Dolle“ ergab leider keine Treffer."),
        ("Busca", "<h1>Busca</h1><p>Nenhum resultado foi encontrado para remo."),
    ],
    "consent_wall": [
        (
            "Before you continue",
            "<h1>Before you continue to Boats</h1><p>We use cookies and data to keep our services up and "
            "to measure how they are used. You can change your privacy settings at any time."
            + CONSENT.format("Reject all", "Accept all"),
        ),
        (
            "Anzeiger",
            "<h1>Willkommen</h1><p>Wir und unsere 140 Partner speichern Cookies auf Ihrem Gerät, um Werbung "
            "zu zeigen. Ihre Einwilligung können Sie widerrufen." + CONSENT.format("Ablehnen", "Zustimmen"),
        ),
    ],
    "database_error": [
        ("Database Error", "<h1>Error establishing a database connection</h1>"),
        ("", "<b>Warning</b>: mysqli_connect(): (HY000/1045): Access denied for user 'web'@'localhost'"),
        ("Erreur", "<h1>Erreur lors de la connexion à la base de données</h1>"),
    ],
    "region_blocked": [
        ("Courier", "<h1>Sorry</h1><p>This content is not available in your country, for legal reasons."),
        ("Corriere", "<h1>Spiacenti</h1><p>Questo contenuto non è disponibile nel tuo Paese."),
    ],
    "redirect": [
        (
            "Boats",
            "<meta http-equiv=refresh content='0; URL=/new'><p>We have moved <a href=/new>here</a>.",
        ),
        ("Bateaux", "<meta http-equiv=Refresh content=\"5;url='https://b.example/'\">"),
    ],
}
CASES = [(warning, *page) for warning, pages in PAGES.items() for page in pages]


@pytest.mark.parametrize(("warning", "title", "body"), CASES, ids=lambda value: value[:20])
@pytest.mark.parametrize("menu", ["", MENU], ids=["bare", "menu"])
def test_a_page_with_nothing_to_read_is_named_and_never_confident(warning, title, body, menu):
    result = pagepith.extract(f"<!doctype html><title>{title}</title>{menu}<main>{body}</main>")
    assert warning in result.warnings and result.quality_score <= 0.5


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Council's site is down for maintenance again", "Residents could not pay their bills on Monday."),
        ("What to do when your domain has expired", "Visitors see “This domain name has expired” instead."),
        ("Coming soon to the high street: a bakery", "The shop has been empty since the spring."),
        ("Why a search gives no results", "The index had not been built since the move."),
        ("How we chose a cookie banner", "It says “We use cookies to measure visits”, and no more."),
        ("Index of small harbours", "The list begins at the north end of the sound."),
        ("A paywall for the Courier", "Readers will be told “Subscribe to continue reading” from May."),
    ],
)
@pytest.mark.parametrize("paragraphs", [2, 12])
def test_an_article_about_such_pages_is_ordinary(title, text, paragraphs):
    banner = "<div class=cookie-banner><p>We use cookies.</p><button>Accept</button></div>"
    body = f"<p>{text} {PROSE}" + f"<p>{PROSE}" * paragraphs
    html = f"<title>{title}</title><article><h1>{title}</h1>{body}</article>"
    assert INTERSTITIALS.isdisjoint(pagepith.extract(html + banner).warnings)


def test_an_error_that_a_manual_mentions_late_is_no_notice():
    steps = "".join(f"<p>Step {n}. {PROSE * 2}" for n in range(4))
    html = f"<h1>Installing</h1>{steps}<p>If it cannot connect to the database, ask for help."
    assert pagepith.extract(html).warnings == []


def test_a_dated_post_may_have_a_notice_for_its_title():
    html = f"<title>Coming soon</title><h1>Coming soon</h1><time>3 March 2024</time><p>{PROSE * 2}"
    assert pagepith.extract(html).warnings == []


def story(paragraphs, ending="", **schema):
    data = json.dumps({"@type": "NewsArticle", **schema})
    body = "".join(f"<p>On day {n} it was the same. {PROSE}</p>" for n in range(paragraphs))
    return f"<script type=application/ld+json>{data}</script>{MENU}<article><h1>Ferry sold</h1>{body}{ending}"


@pytest.mark.parametrize(
    "html",
    [
        story(5, "<div class=paywall><h2>Subscribe to keep reading</h2><a href=/s>See the plans</a></div>"),
        story(4, "<div><p>This post is for paid subscribers</p><button>Subscribe</button></div>"),
        story(5, "<div><p>Cet article est réservé aux abonnés.</p></div>"),
        story(2, isAccessibleForFree=False),
        story(6, isAccessibleForFree="False", wordCount=1400),
        story(6, f"<p>{PROSE} The buyer said that…</p>", isAccessibleForFree=False),
    ],
    ids=range(6),
)
def test_a_paywalls_teaser_is_a_login_wall(html):
    result = pagepith.extract(html)
    assert "login_wall" in result.warnings and result.quality_score <= 0.5 and "On day 1" in result.content


@pytest.mark.parametrize(
    "html",
    [
        story(20, isAccessibleForFree=False),
        story(3, "<aside><p>Subscribe to our newsletter.</p></aside>"),
        story(3, "<p>Click on a picture to read the full post.</p>"),
        story(
            1,
            f"<div class=paid><p>{PROSE}</div>",
            isAccessibleForFree=False,
            hasPart={"cssSelector": ".paid"},
        ),
    ],
    ids=range(4),
)
def test_an_article_with_all_its_text_is_no_teaser(html):
    assert pagepith.extract(html).warnings == []

"""Pages that stand in the way of the content: script shells, bot challenges, login walls and errors."""

import re

from pagepith.arrays import Mask
from pagepith.page.model import Page
from pagepith.scoring.layout import Layout
from pagepith.select.notices import NOTICES, TITLE_SEPARATOR, find_notice, without_quotations

INTERSTITIALS = frozenset(("bot_challenge", "error_page", "login_wall", "javascript_required", *NOTICES))


class _Phrases:
    """Compiled when first used, since only a page with little content needs them."""

    def __init__(self, *alternatives: str) -> None:
        self._pattern = "|".join(alternatives)

    def search(self, text: str) -> bool:
        return re.search(self._pattern, text) is not None


_CHALLENGE_TITLE = _Phrases(
    r"^(?:just a moment|attention required|one moment, please|security check|human verification)\W*$",
    r"^(?:ddos-guard|pardon our interruption|robot (?:check|or human)|are you (?:a )?(?:robot|human))\W*$",
    r"^making sure you.re not a bot|^access to this page has been denied|^client challenge$|^captcha$",
    r"^\w+ security checkpoint$",
)
_CHALLENGE_TEXT = _Phrases(
    r"(?:verif\w+|confirm|prove|sure) (?:that )?you(?: are|.re) (?:not )?(?:a )?(?:human|robot|bot)",
    r"checking (?:your browser|if the site connection)|unusual (?:traffic|activity) from your",
    r"enable javascript and cookies|are you a (?:robot|human)|press & hold|performing security verif",
    r"(?:complete|solve) the (?:security check|captcha)|review the security of your connection",
    r"incapsula incident|you have been blocked",
    r"kein roboter|n.êtes pas un robot|no eres un robot|вы не робот|人机验证|安全验证",
)
_ERROR_HEADLINE = _Phrases(
    r"^(?:http )?(?:error|fehler|erreur|erro|ошибка)?\W*(?:40[0134]|410|429|451|50[0234]|52[0-6])\W*"
    r"(?:$|error|not found|page|file|forbidden|gone|bad |internal|service|gateway|too many|unauth|oops)",
    r"^(?:oops|sorry|error)?\W*(?:(?:the|this|that) )?(?:page|file|article)? ?not found\W*(?:404)?\W*$",
    r"page (?:you.{3,30} )?(?:(?:can.?t|cannot|could ?n.t|could not) be found|does(?: not| ?n.t) exist)",
    r"(?:can.?t|cannot|could ?n.t|could not) find (?:that|the|this) page",
    r"^(?:internal server error|bad gateway|gateway time-?out|service (?:temporarily )?unavailable)\W*$",
    r"^(?:forbidden|access denied|too many requests|error|(?:oops\W+)?something went wrong)\W*$",
    r"seite (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página n(?:o|ão) encontrada",
    r"pagina non trovata|nie znaleziono strony|страница не найдена|页面(?:不存在|未找到)",
    r"ページが見つかりません",
)
_LOGIN_HEADLINE = _Phrases(
    r"^(?:please )?(?:log|sign)[ -]?(?:in|on)(?:$| to | or | required| with )",
    r"^(?:members?|subscribers?) only",
    r"^(?:anmelden|anmeldung|connexion|iniciar sesión|accedi|zaloguj się|вход|登录|ログイン)$",
)
_LOGIN_TEXT = _Phrases(
    r"(?:log ?in|sign in|sign up|subscribe|register|account) to "
    r"(?:continue|keep reading|(?:read|view|see|access) (?:this|the (?:full|rest)))",
    r"(?:must|need to|have to) (?:be )?(?:logged|signed|log|sign) in to (?:view|see|read|access|continue)",
    r"(?:article|story|content|post|page) is (?:only )?(?:available |reserved )?(?:only )?(?:for|to) "
    r"(?:\w+ )?(?:subscribers|members)",
)
_SCRIPT_TEXT = _Phrases(
    r"(?:enable|turn on|activate|requires?|without|needs?) javascript",
    r"javascript (?:is |must be |to be )?(?:required|disabled|enabled|not available|aktivieren)",
)
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, app-root, [data-reactroot], [ng-app]"

# A page with more kept words than these has content of its own, whatever phrases it holds.
_MAX_HEADLINE_WORDS = 300
_MAX_NOTICE_WORDS = 130
_MAX_FORM_WORDS = 60
_MAX_SHELL_WORDS = 25
_MAX_BARE_WORDS = 6
_MAX_FORM_BLOCKS = 20
_MAX_CHALLENGE_CHARACTERS = 3000
_READ_BLOCKS = 400


def find_interstitial(page: Page, layout: Layout | None, keep: Mask) -> str | None:
    """One of INTERSTITIALS, or None for an ordinary page. A page with no blocks has no layout."""
    notice = find_notice(page, layout, keep)
    obstacle = _find_obstacle(page, float(layout.words @ keep) if layout else 0)
    # A notice's name says more than these two do.
    return notice if notice and obstacle in (None, "javascript_required", "error_page") else obstacle


def _find_obstacle(page: Page, kept_words: float) -> str | None:
    if kept_words > _MAX_HEADLINE_WORDS:
        return None
    blocks = page.blocks[:_READ_BLOCKS]
    headings = [block.text for block in blocks if page.containers[block.container].tag == "h1"]
    headlines = [line.lower() for line in (*TITLE_SEPARATOR.split(page.head.title[:300]), *headings[:2])]
    text = " ".join(b.text[:1000] for b in blocks).lower() if kept_words <= _MAX_NOTICE_WORDS else ""
    if any(map(_CHALLENGE_TITLE.search, headlines)) or (
        len(text) < _MAX_CHALLENGE_CHARACTERS and _CHALLENGE_TEXT.search(text)
    ):
        return "bot_challenge"
    if any(_ERROR_HEADLINE.search(line) for line in headlines if len(line) < 100):
        return "error_page"
    if not text:
        return (
            None
            if blocks or not (_has_splash(page) or _is_shell(page, text, kept_words))
            else "javascript_required"
        )
    if kept_words <= _MAX_BARE_WORDS and _has_splash(page):
        return "javascript_required"
    if _LOGIN_TEXT.search(without_quotations(text)) or _is_login_form(page, headlines, kept_words):
        return "login_wall"
    return "javascript_required" if _is_shell(page, text, kept_words) else None


def _is_login_form(page: Page, headlines: list[str], kept_words: float) -> bool:
    asks = any(map(_LOGIN_HEADLINE.search, headlines))
    if page.tree.css_first('input[type="password" i]') is None:
        return asks and kept_words <= _MAX_FORM_WORDS and page.tree.css_first("form") is not None
    return asks or (kept_words <= _MAX_SHELL_WORDS and len(page.blocks) <= _MAX_FORM_BLOCKS)


def _has_splash(page: Page) -> bool:
    return page.tree.css_first("[id*=splash], [class*=preloader], [id*=preloader]") is not None


def _is_shell(page: Page, text: str, kept_words: float) -> bool:
    if kept_words > _MAX_FORM_WORDS:
        return False
    if _SCRIPT_TEXT.search(text):
        return True
    if kept_words > _MAX_SHELL_WORDS:
        return False
    tree = page.tree
    if any(_SCRIPT_TEXT.search(node.text().lower()) for node in tree.tags("noscript")[:10]):
        return True
    if tree.css_first("script:not([type*=json])") is None:
        return False
    empty_mount = any(len(node.text().split()) <= _MAX_BARE_WORDS for node in tree.css(_MOUNT_POINTS)[:5])
    return empty_mount or not page.blocks or (kept_words <= _MAX_BARE_WORDS and "loading" in text)

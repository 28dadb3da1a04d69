"""One self-contained HTML page that shows what was kept of a page, and why."""

from html import escape
from importlib.resources import files
from itertools import groupby

from pagepith.page.model import Page
from pagepith.page.xpath import XPaths
from pagepith.result import Result, parts_of
from pagepith.select.selection import Selection

# The report holds the page's words only, as text. This forbids scripts and requests all the same.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_METHODS = {
    "rl": "the scorer and the policy",
    "scorer": "the scorer",
    "baseline": "the baseline heuristic",
    "site_profile": "the site's profile or a correction",
    "structured_data": "the page's structured data",
    "fallback": "the fallback",
}
_SHOWN_PATH_STEPS, _SHOWN_PATH_CHARACTERS = 30, 300


def explain(result: Result) -> str:
    page, selection = parts_of(result)
    title = escape(result.title or "Untitled page")
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · pagepith explain</title>
<style>{files(__package__).joinpath("report.css").read_text(encoding="utf-8")}</style>
</head>
<body>
<aside>
<p class="brand">pagepith explain</p>
<h1 dir="auto">{title}</h1>
<p class="url">{escape(result.url or "")}</p>
{_facts(result, selection)}
<h2>The policy's steps</h2>
{_steps(selection)}
</aside>
<main>
<header>
{_overview(page, selection)}
<label><input type="checkbox" id="only-kept"> Only kept blocks</label>
<span class="legend">score 0 <i></i> 1</span>
</header>
<table>
<thead><tr><th>Block</th><th>Score</th><th>Verdict</th><th>Element</th><th>Text</th></tr></thead>
<tbody>
{_blocks(page, selection)}
</tbody>
</table>
</main>
</body>
</html>"""


def _facts(result: Result, selection: Selection) -> str:
    facts = {
        "Quality": f"{result.quality_score:.2f} (predicted F1)",
        "Page type": f"{result.page_type} ({result.page_type_confidence:.0%} sure)",
        "Kept": f"{int(selection.keep.sum())} of {len(selection.keep)} blocks",
        "Decided by": f"{_METHODS[result.method]} ({result.method})",
        "Stages": ", ".join(
            s.name.replace("_", " ") + ("" if s.changed else " (no change)") for s in result.stages
        ),
        "Corrections": ", ".join(result.correction_ids),
        "Warnings": ", ".join(result.warnings) or "none",
        "Author": result.author,
        "Date": result.date,
        "XPath": result.xpath,
        "Model": result.model_version,
    }
    rows = "".join(f"<dt>{name}</dt><dd>{escape(value)}</dd>" for name, value in facts.items() if value)
    return f"<dl>{rows}</dl>"


def _steps(selection: Selection) -> str:
    if not selection.steps:
        return "<p>None: the policy did not run. A bundle has one only if its training accepted it.</p>"
    items = []
    for action, lo, hi in selection.steps:
        blocks = f"block {lo}" if hi - lo == 1 else f"blocks {lo} to {hi - 1}"
        focus = f' <a href="#b{lo}">{blocks}</a>' if hi > lo and action != "stop" else ""
        items.append(f"<li>{escape(action.replace('_', ' '))}{focus}</li>")
    return f"<ol>{''.join(items)}</ol>"


def _overview(page: Page, selection: Selection) -> str:
    """The page from top to bottom as one bar, each run of blocks as wide as its text is long."""
    runs = []
    for kept, run in groupby(range(len(page.blocks)), selection.keep.__getitem__):
        indexes = list(run)
        width = sum(len(page.blocks[index].text) for index in indexes)
        verdict = "kept" if kept else "dropped"
        label = f"{verdict}: blocks {indexes[0]} to {indexes[-1]}"
        runs.append(f'<a class="{verdict}" href="#b{indexes[0]}" style="flex:{width}" title="{label}"></a>')
    return f'<nav aria-label="The page from top to bottom">{"".join(runs)}</nav>'


def _blocks(page: Page, selection: Selection) -> str:
    xpaths = XPaths(page)
    rows = []
    for index, (block, kept, score) in enumerate(
        zip(page.blocks, selection.keep, selection.scores, strict=True)
    ):
        container = page.containers[block.container]
        verdict = "kept" if kept else "dropped"
        path = xpaths.of(block.container, _SHOWN_PATH_STEPS)[-_SHOWN_PATH_CHARACTERS:]
        rows.append(
            f'<tr id="b{index}" class="{verdict}" style="--score:{score:.2f}"><td>{index}</td>'
            f"<td>{score:.2f}</td><td><b>{verdict}</b></td>"
            f'<td title="{escape(path)}">{escape(container.tag)}</td>'
            f'<td dir="auto" class="{"code" if container.code else "text"}">{escape(block.text)}</td></tr>'
        )
    return "\n".join(rows)

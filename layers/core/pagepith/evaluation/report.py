"""Scores as a report: a JSON document, and the same as a table."""

from collections.abc import Sequence
from typing import Any

from pagepith.evaluation.measures import RIGHT_PRECISION
from pagepith.evaluation.scoring import PageScore, summarise
from pagepith.options import DEFAULT_QUALITY_THRESHOLD, PAGE_TYPES

FORMAT_VERSION = 1


def build_report(scores: Sequence[PageScore], worst: int = 10) -> dict[str, Any]:
    corpora = {}
    for corpus in dict.fromkeys(score.page.corpus for score in scores):
        own = [score for score in scores if score.page.corpus == corpus]
        by_type = {name: [score for score in own if score.page.page_type == name] for name in PAGE_TYPES}
        corpora[corpus] = summarise(own) | {
            "by_page_type": {name: summarise(typed) for name, typed in by_type.items() if typed}
        }
    ranked = sorted(((s.text, s) for s in scores if s.text), key=lambda pair: pair[0].f1)
    return {
        "format_version": FORMAT_VERSION,
        "corpora": corpora,
        "worst": [
            {
                "corpus": s.page.corpus,
                "name": s.page.name,
                "url": s.page.url,
                **text._asdict(),
                "error": s.error,
            }
            for text, s in ranked[:worst]
        ],
    }


def format_report(report: dict[str, Any]) -> str:
    lines = []
    for corpus, summary in report["corpora"].items():
        lines.append(f"{corpus:<18}{'pages':>6}{'precision':>11}{'recall':>8}{'F1':>8}   95% interval")
        rows = [
            ("text", summary, "text"),
            *((f"  {n}", s, "text") for n, s in summary["by_page_type"].items()),
        ]
        rows.append(("snippets", summary, "snippets"))
        rows += [(name, {name: own} | own, name) for name, own in summary.get("fields", {}).items()]
        for label, source, measure in rows:
            if figures := source.get(measure):
                lines.append(
                    f"  {label:<16}{source['pages']:>6}{figures['precision']:>11.3f}{figures['recall']:>8.3f}"
                    f"{figures['f1']:>8.3f}   {_interval(figures)}"
                )
        lines += [f"  {line}" for line in _other_figures(summary)] + [""]
    if report["worst"]:
        lines.append(f"{'worst pages':<24}{'precision':>11}{'recall':>8}{'F1':>8}")
    for page in report["worst"]:
        name = _printable(f"{page['corpus']}/{page['name']}")
        lines.append(
            f"  {name:<22}{page['precision']:>11.3f}{page['recall']:>8.3f}{page['f1']:>8.3f}"
            f"   {page['error'] or _printable(page['url'] or '')[:70]}"
        )
    return "\n".join(lines).rstrip()


def _other_figures(summary: dict[str, Any]) -> list[str]:
    lines = []
    if title := summary.get("title"):
        lines.append(
            f"title: word F1 {title['f1']:.3f} ({_interval(title)}), same words on {title['exact']:.1%}"
        )
    if "combined" in summary:
        lines.append(f"combined score: {summary['combined']:.3f}")
    if "whole" in summary:
        lines.append(f"whole: {summary['whole']:.1%} of pages lose none of their parts")
        lines.append(
            f"right: {summary['right']:.1%} are whole, with a precision of {RIGHT_PRECISION} or more"
        )
    if "page_type_accuracy" in summary:
        lines.append(f"page type: {summary['page_type_accuracy']:.1%} right")
    if quality := summary.get("quality"):
        auc = "" if quality["auc"] is None else f", AUC {quality['auc']:.3f}"
        lines.append(
            f"quality: {quality['routed']:.1%} predicted under {DEFAULT_QUALITY_THRESHOLD:.2f} and "
            f"{quality['poor']:.1%} really so{auc}, calibration error {quality['calibration_error']:.3f}"
        )
    if summary["refused"]:
        lines.append(f"refused: {summary['refused']}, scored as empty output")
    return lines


def _interval(figures: dict[str, Any]) -> str:
    return "{:.3f} to {:.3f}".format(*figures["interval"])


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)

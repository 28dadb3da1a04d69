"""The out-of-fold pages that the policy's and site memory's benchmarks share, scored once and kept."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pagepith.evaluation.corpus import read_corpus
from pagepith_training.episodes import load_episode_pages
from pagepith_training.rl.pages import EpisodePage, load_pages, save_pages


def add_page_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--data-dir", type=Path, default=Path("../shared/data"))
    parser.add_argument(
        "--pages",
        type=Path,
        default=Path(".cache/episode-pages.npz"),
        help="where the scored pages are kept; delete it after a change to the scorer",
    )


def episode_pages(args: Namespace) -> list[EpisodePage]:
    if not args.pages.exists():
        args.pages.parent.mkdir(parents=True, exist_ok=True)
        save_pages(load_episode_pages(read_corpus(args.data_dir)), args.pages)
    return load_pages(args.pages)


def print_gains(pages: Sequence[EpisodePage], before: Sequence[float], after: Sequence[float]) -> None:
    """A row for each corpus. The standard error treats each site as one draw."""
    gains = np.subtract(after, before)
    corpora, sites = np.array([page.corpus for page in pages]), np.array([page.site for page in pages])
    print(
        "| Set | Pages | Before | Change | Standard error | Better | Worse |\n|---|---|---|---|---|---|---|"
    )
    for corpus in [*sorted(set(corpora)), "all"]:
        rows = (corpora == corpus) | (corpus == "all")
        part = gains[rows]
        by_site = np.bincount(np.unique(sites[rows], return_inverse=True)[1], part - part.mean())
        print(
            f"| {corpus} | {len(part)} | {np.array(before)[rows].mean():.4f} | {part.mean():+.4f} "
            f"| {np.linalg.norm(by_site) / len(part):.4f} | {(part > 0).sum()} | {(part < 0).sum()} |"
        )

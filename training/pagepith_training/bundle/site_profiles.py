"""Site memory learned from the training pages."""

from collections.abc import Sequence
from pathlib import Path

from pagepith.page.read import read_page
from pagepith.sites.memory import SiteMemory
from pagepith.sites.store import FolderStore
from pagepith_training.data.examples import Example
from pagepith_training.rl.pages import EpisodePage

# What a page's own selection is taken to be worth, against a reference's 1.
_UNLABELLED_QUALITY = 0.8


def learn_site_profiles(examples: Sequence[Example], episodes: Sequence[EpisodePage], folder: Path) -> None:
    store = FolderStore(folder)
    for example, episode in zip(examples, episodes, strict=True):
        if not example.weight:
            continue
        page = read_page(example.source.path.read_bytes(), example.source.url)
        memory = SiteMemory(store, page, episode.scored.words)
        if example.labels and example.labels.complete and example.teaches:
            memory.learn(example.labels.content > 0.5, 1.0)
        else:
            memory.learn(episode.scored.keep, _UNLABELLED_QUALITY)

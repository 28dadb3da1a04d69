"""Running the stages that serve on a page that training has already measured and scored."""

from functools import cached_property

from pagepith.options import Options
from pagepith.page.model import Page
from pagepith.page.read import read_page
from pagepith.pipeline.context import Context
from pagepith.pipeline.stages import DECIDING, SCORING, Stages, run, without
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.features import Features, Logits
from pagepith.select.selection import Selection
from pagepith_training.data.examples import Example


class ExampleContext(Context):
    """The parsed pages of a corpus would not fit in memory, so one is read again if a stage needs it."""

    def __init__(
        self,
        example: Example,
        features: Features,
        logits: Logits,
        bundle: Bundle,
        options: Options | None = None,
    ) -> None:
        self.options, self.bundle, self._source = options or Options(), bundle, example.source
        self.layout, self.features, self.logits = example.layout, features, logits
        self.corrections, self.memory, self.warnings = (), None, []
        # Posts and items are found in the markup, and that of an edited page is not kept.
        self.deciding: Stages = without(DECIDING, "posts", "items") if example.is_edited else DECIDING

    @cached_property
    def page(self) -> Page:
        return read_page(self._source.path.read_bytes(), self._source.url)

    def decided(self, *skipped: str) -> Selection:
        return run(without({**SCORING, **self.deciding}, *skipped), self, self.empty_selection())

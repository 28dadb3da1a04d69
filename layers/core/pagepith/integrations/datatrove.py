"""A datatrove extractor."""

from os import PathLike
from pathlib import Path

from datatrove.data import DocumentsPipeline
from datatrove.pipeline.extractors.base import BaseExtractor, ExtractorSandbox
from datatrove.utils.typeshelper import StatHints

from pagepith.batch.filters import UNKNOWN_LANGUAGE
from pagepith.errors import InputError
from pagepith.extractor import BASELINE, extract, shared_extractor
from pagepith.integrations.documents import FIELDS, Metadata
from pagepith.options import Options
from pagepith.result import Result
from pagepith.settings import path_setting

_OF_READER = ("url", "title", "author", "site_name", "language", "published")
_WARM_UP = "<p>The models load with the first page."


class Pagepith(BaseExtractor):
    """Replaces each document's HTML with its content, and adds its metadata and `quality_score`."""

    name = "⛏ pagepith"

    def __init__(
        self,
        markdown: bool = False,
        options: Options | None = None,
        model: str | PathLike[str] | None = None,
        timeout: float = 30,
    ) -> None:
        super().__init__(timeout)
        self.markdown, self.options = markdown, options
        # Settled here, since a task may run in another folder and with another environment.
        model = model or path_setting("MODEL_PATH")
        self.model = model and (BASELINE if str(model) == BASELINE else str(Path(model).absolute()))

    def extract(self, text: str) -> str:
        return self._extract(text, None)[0]

    def run(self, data: DocumentsPipeline, rank: int = 0, world_size: int = 1) -> DocumentsPipeline:
        """Overridden because datatrove's `run` passes no URL to `extract`, and takes no metadata back."""
        # In the sandbox, a model that does not load would only drop every page as a timeout.
        shared_extractor(self.model)
        with ExtractorSandbox(self.timeout, (_WARM_UP, None)) as sandbox:
            for document in data:
                self.stat_update(StatHints.total)
                with self.track_time():
                    try:
                        page = document.text, document.metadata.get("url")
                        document.text, metadata = sandbox.process_document(page, self._extract)
                    except (TimeoutError, EOFError) as error:
                        self.stat_update("timeout" if isinstance(error, TimeoutError) else "broken_process")
                        continue
                if not document.text:
                    self.stat_update(StatHints.dropped, str(metadata["warnings"] or "no_content"))
                    continue
                # The reader's keys stay, but an earlier extraction's do not.
                document.metadata |= {
                    name: value
                    for name, value in metadata.items()
                    if not (name in _OF_READER and document.metadata.get(name))
                }
                self.stat_update(StatHints.forwarded)
                self.update_doc_stats(document)
                yield document

    def _extract(self, html: str, url: str | None) -> tuple[str, Metadata]:
        try:
            result = extract(html, url, options=self.options, model=self.model)
        except InputError as error:
            return "", {"warnings": error.code}
        return result.markdown if self.markdown else result.content, _metadata(result)


def _metadata(result: Result) -> Metadata:
    """Every page has every key, in one type: datatrove's Parquet writer takes its schema from the first."""
    values: Metadata = {
        name: getattr(result, name) or "" for name in (*FIELDS, "model_version", "content_hash")
    }
    # A WARC's `date` is that of the crawl. datatrove's steps look a `language` up without its region.
    values["published"], values["language_tag"] = values.pop("date"), values["language"]
    return values | {
        "language": (result.language or UNKNOWN_LANGUAGE).partition("-")[0].lower(),
        "quality_score": float(result.quality_score),
        "warnings": ",".join(result.warnings),
    }

"""A datatrove extractor."""

from datatrove.data import DocumentsPipeline
from datatrove.pipeline.extractors.base import BaseExtractor, ExtractorSandbox
from datatrove.utils.typeshelper import StatHints

from pagepith.errors import InputError
from pagepith.extractor import extract
from pagepith.integrations.documents import Metadata, metadata_of
from pagepith.options import Options

_WARM_UP = "<p>The models load with the first page."


class Pagepith(BaseExtractor):
    """Replaces each document's HTML with its content, and adds its metadata and `quality_score`."""

    name = "⛏ pagepith"

    def __init__(
        self,
        markdown: bool = False,
        options: Options | None = None,
        model: str | None = None,
        timeout: float = 30,
    ) -> None:
        super().__init__(timeout)
        self.markdown, self.options, self.model = markdown, options, model

    def extract(self, text: str) -> str:
        return self._extract(text, None)[0]

    def run(self, data: DocumentsPipeline, rank: int = 0, world_size: int = 1) -> DocumentsPipeline:
        """Overridden because datatrove's `run` passes no URL to `extract`, and takes no metadata back."""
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
                    self.stat_update(StatHints.dropped, str(metadata.get("warnings", "no_content")))
                    continue
                # A WARC's `date` is that of the crawl, and stays.
                published = {"published": metadata.pop("date")} if "date" in metadata else {}
                document.metadata = metadata | published | document.metadata
                self.stat_update(StatHints.forwarded)
                self.update_doc_stats(document)
                yield document

    def _extract(self, html: str, url: str | None) -> tuple[str, Metadata]:
        try:
            result = extract(html, url, options=self.options, model=self.model)
        except InputError as error:
            return "", {"warnings": error.code}
        return result.markdown if self.markdown else result.content, metadata_of(result)

import gzip
import json

import pytest
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.readers import WarcReader
from datatrove.pipeline.writers import JsonlWriter
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from llama_index.core import SimpleDirectoryReader

from pagepith import PagepithError
from pagepith.integrations.datatrove import Pagepith
from pagepith.integrations.langchain import PagepithLoader
from pagepith.integrations.llama_index import PagepithReader
from tests.pages import PROSE, URL, article, warc_of
from tests.site import site  # noqa: F401


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.html").write_text(article())
    (tmp_path / "a.json").write_text(json.dumps({"url": URL}))
    return tmp_path


def test_langchain_gets_pages_from_folders_and_addresses(folder, site):  # noqa: F811
    saved, fetched = PagepithLoader([folder, f"{site}/story"]).load()
    assert saved.page_content.startswith("# Crossing the sound") and saved.metadata["url"] == URL
    assert fetched.metadata["title"] == "Паром" and 0 < fetched.metadata["quality_score"] <= 1


def test_loading_chunks_twice_stores_them_once(folder):
    store, loader = (
        InMemoryVectorStore(DeterministicFakeEmbedding(size=4)),
        PagepithLoader(folder, chunk_size=120),
    )
    for _ in range(2):
        store.add_documents(chunks := loader.load())
    assert len(store.store) == len(chunks) > 1
    assert [chunk.metadata["position"] for chunk in chunks] == list(range(len(chunks)))


def test_a_page_that_fails_is_never_dropped_in_silence(folder, caplog):
    (folder / "b.html").write_bytes(b"%PDF-1.7")
    with pytest.raises(PagepithError, match=r"b\.html.*not_html"):
        PagepithLoader(folder).load()
    assert len(PagepithLoader(folder, continue_on_failure=True).load()) == 1 and "b.html" in caplog.text


def test_llama_index_reads_by_itself_and_for_a_directory(folder):
    chunk = PagepithReader(chunk_size=120).load_data(folder)[0]
    assert chunk.get_metadata_str("embed") == "title: Crossing the sound\nheadings: Crossing the sound"
    reader = SimpleDirectoryReader(
        folder, required_exts=[".html"], file_extractor={".html": PagepithReader()}
    )
    (page,) = reader.load_data()
    assert PROSE.strip() in page.text and (page.metadata["file_name"], page.metadata["url"]) == (
        "a.html",
        URL,
    )


def test_datatrove_runs_a_warc_through_its_executor(tmp_path):
    headers = {"Content-Type": "text/html"}
    pages = [
        (URL, "200 OK", headers, article().encode()),
        (URL, "200 OK", headers, b"<html><script>a()</script>"),
    ]
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.warc.gz").write_bytes(warc_of(pages))
    steps = [WarcReader(str(tmp_path / "in")), Pagepith(markdown=True), JsonlWriter(str(tmp_path / "out"))]
    LocalPipelineExecutor(steps, logging_dir=str(tmp_path / "logs")).run()
    (line,) = gzip.decompress((tmp_path / "out" / "00000.jsonl.gz").read_bytes()).splitlines()
    document = json.loads(line)
    assert document["text"].startswith("# Crossing the sound") and document["metadata"]["url"] == URL
    assert document["metadata"]["quality_score"] > 0.5

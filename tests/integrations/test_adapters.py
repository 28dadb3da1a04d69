import json
import re

import pyarrow.parquet as pq
import pytest
from datatrove.data import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from llama_index.core import SimpleDirectoryReader

from infra.templates import ROOT
from pagepith import Extractor, PagepithError
from pagepith.cli.main import main
from pagepith.integrations.datatrove import Pagepith
from pagepith.integrations.langchain import PagepithLoader
from pagepith.integrations.llama_index import PagepithReader
from tests.index import chunks_in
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


@pytest.mark.parametrize("chunk_size", [None, 120])
def test_no_two_pages_share_an_id(tmp_path, chunk_size):
    pages = [f"<link rel=canonical href={URL}>{article(extra=extra)}" for extra in (" One.", " Two.")]
    for name, html in zip("ab", pages, strict=True):
        (tmp_path / f"{name}.html").write_text(html)
    calls = [
        tmp_path,
        *([html] for html in (*pages, article("A"), article("B"))),
        [(html, URL) for html in pages],
    ]
    loaded = [PagepithLoader(inputs, chunk_size=chunk_size, model="baseline").load() for inputs in calls]
    ids = [document.id for documents in loaded for document in documents]
    assert len(ids) == len(set(ids)) >= 8


def test_chunks_have_the_ids_of_a_batch(folder, tmp_path_factory):
    (folder / "b.html").write_text(article("No address"))
    out, settings = tmp_path_factory.mktemp("out"), {"chunk_size": 120, "model": "baseline"}
    flags = ["-f", "chunks", "--chunk-size", "120", "--model", "baseline", "--workers", "1"]
    main(["extract-batch", "--archive-dir", str(folder), "--output-dir", str(out), *flags])
    written = [(chunk["id"], chunk["text"]) for chunk in chunks_in(out).values()]
    assert [(each.id, each.page_content) for each in PagepithLoader(folder, **settings).load()] == written
    assert [(each.id_, each.text) for each in PagepithReader(**settings).load_data(folder)] == written


def test_an_error_page_is_not_loaded(site):  # noqa: F811
    with pytest.raises(PagepithError, match="status 404"):
        PagepithLoader(f"{site}/gone", model="baseline").load()


def test_the_documented_datatrove_pipeline_runs(tmp_path, monkeypatch):
    bare, full = (
        article().replace(" lang='en'", ""),
        article().replace("'en'>", "'en-GB'><meta name=author content='Ada Boat'>"),
    )
    pages = [(URL, "200 OK", {}, html.encode()) for html in (bare, full, "<html><script>a()</script>")]
    (tmp_path / "crawl").mkdir()
    (tmp_path / "crawl" / "a.warc.gz").write_bytes(warc_of(pages))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAGEPITH_MODEL_PATH", "baseline")
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "library.md").read_text(), re.DOTALL)
    exec(next(code for code in examples if "datatrove" in code), {"__name__": "__main__"})
    first, second = pq.read_table(tmp_path / "text").to_pylist()
    assert first["text"].startswith("# Crossing the sound") and first["metadata"]["url"] == URL
    facts = [second["metadata"][name] for name in ("author", "language", "language_tag", "model_version")]
    assert facts == ["Ada Boat", "en", "en-GB", "baseline"]


def test_datatrove_keeps_to_its_model_and_fails_without_it(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT / "tests" / "stored")
    step, version = Pagepith(model="bundle-1"), Extractor("bundle-1").model_version
    monkeypatch.chdir(tmp_path)
    (document,) = step.run([Document(article(), "1", metadata={"model_version": "earlier"})])
    assert document.metadata["model_version"] == version
    with pytest.raises(PagepithError, match="not a model bundle"):
        list(Pagepith(model="bundle-1").run([Document(article(), "1")]))

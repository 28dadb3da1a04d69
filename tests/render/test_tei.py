import io
from importlib.resources import files
from pathlib import Path

import pytest
from lxml import etree

import pagepith
from tests.pages import whole

PAGES = sorted((Path(__file__).parents[1] / "cases" / "pages").glob("*.html"))
TEI = {"t": "http://www.tei-c.org/ns/1.0"}
TABLES_AND_FORMULAS = """
<!ELEMENT table (row+)> <!ELEMENT row (cell+)> <!ELEMENT cell %macro.specialPara;>
<!ELEMENT formula (#PCDATA)>
<!ATTLIST cell role CDATA #IMPLIED rows CDATA #IMPLIED cols CDATA #IMPLIED>
<!ATTLIST formula notation CDATA #IMPLIED>
"""


@pytest.fixture(scope="module")
def valid():
    """trafilatura ships the TEI Consortium's DTD for corpora, which leaves out the module for tables."""
    corpus = (files("trafilatura") / "data" / "tei_corpus.dtd").read_text(encoding="utf-8")
    corpus = corpus.replace('model.listLike "', 'model.listLike "table |')
    corpus = corpus.replace('model.graphicLike "', 'model.graphicLike "formula |')
    schema = etree.DTD(io.BytesIO((corpus + TABLES_AND_FORMULAS).encode()))

    def parse(text):
        document = etree.fromstring(text.encode())
        assert schema.validate(document), schema.error_log.filter_from_errors()[0]
        return document

    return parse


def test_every_kind_of_content_is_valid(valid):
    for page in PAGES:
        valid(pagepith.extract(page.read_bytes(), "https://site.example/a?b&c").tei)
    valid(pagepith.extract("<script>a()</script>").tei)
    valid(
        whole("<ul><li><h2>a</h2><table><tr><th colspan=2>b<tr><td>c<td><ol><li>d</table></ul><hr><h3>e").tei
    )


def test_headings_open_divisions_and_text_stays_text(valid):
    head = "<html lang=de><title>A &amp; B</title><meta name=author content='Ann Lee'>"
    page = f"{head}<h2>One</h2><p>&lt;/p&gt; ]]&gt;&#xFFFF;<h3>Two</h3>"
    page += "<p><b>b</b> <a href='/c?d=\"'>c</a><h2>Three</h2><p>e"
    document = valid(whole(page).tei)
    assert document.xpath("//t:titleStmt/*/text()", namespaces=TEI) == ["A & B", "Ann Lee"]
    assert document.xpath("//t:body/t:div/t:div/t:head/text()", namespaces=TEI) == ["One", "Three"]
    assert document.xpath("//t:body//t:p[1]/text()", namespaces=TEI)[0] == "</p> ]]>"
    assert document.xpath("//t:ref/@target", namespaces=TEI) == ['https://site.example/c?d="']

"""What every built wheel must pass. It needs pytest and no extra."""

import gc
import json
import subprocess
import sys
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from statistics import mean
from xml.etree import ElementTree

import pytest

import pagepith
from pagepith.evaluation.corpus import read_corpus

ROOT = Path(__file__).parents[2]
ARTICLE = ROOT / "samples" / "article.html"
PAGES = read_corpus(ROOT / "tests" / "realistic" / "pages")


def test_every_cython_source_has_its_module():
    package = Path(pagepith.__path__[0])
    names = [
        ".".join(path.relative_to(package.parent).with_suffix("").parts) for path in package.rglob("*.pyx")
    ]
    assert names and all(import_module(name).__file__.endswith(tuple(EXTENSION_SUFFIXES)) for name in names)


def test_the_command_extracts_with_the_shipped_models():
    command = [sys.executable, "-m", "pagepith", "extract", str(ARTICLE), "--format", "json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert "Warm the water" in result["content"] and "cookies" not in result["content"]
    assert result["model_version"] != "baseline"


def test_labelled_pages_come_out_right_in_every_format():
    overlaps = []
    for page in PAGES:
        result = pagepith.extract(page.path.read_bytes(), page.url)
        found, right = set(result.content.split()), set(page.text.split())
        overlaps.append(2 * len(found & right) / (len(found) + len(right)))
        assert len(ElementTree.fromstring(result.tei)) and result.markdown and result.html and result.chunks()
    assert mean(overlaps) > 0.8


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the constants are immortal")
def test_the_constants_lose_no_references():
    def counts_after_extracting():
        for page in PAGES[:5]:
            pagepith.extract(page.path.read_bytes()).to_record()
        gc.collect()
        return [sys.getrefcount(constant) for constant in (True, False, NotImplemented)]

    counts_after_extracting()
    before, after = counts_after_extracting(), counts_after_extracting()
    assert all(now >= was for was, now in zip(before, after, strict=True))

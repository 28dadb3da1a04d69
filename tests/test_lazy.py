import importlib
import pkgutil
import re
import subprocess
import sys

import pytest

import pagepith
from pagepith.lazy import regex


def test_a_pattern_is_compiled_with_its_flags_when_it_is_first_used():
    broken = regex("(")
    with pytest.raises(re.error):
        broken.search("")
    assert regex("b+", re.IGNORECASE).sub("-", "aBbc") == "a-c"


@pytest.mark.parametrize("package", ["source", "page", "render", "metadata", "fields", "chunks"])
def test_every_pattern_compiles(package):
    folder = importlib.import_module(f"pagepith.{package}").__path__
    modules = [
        importlib.import_module(each.name) for each in pkgutil.walk_packages(folder, f"pagepith.{package}.")
    ]
    patterns = [
        value for module in modules for value in vars(module).values() if type(value) is type(regex(""))
    ]
    assert patterns
    assert all(pattern.groups >= 0 for pattern in patterns)


def test_text_loads_no_code_of_other_formats():
    program = (
        "import sys, pagepith; pagepith.extract('<p>A page.', model='baseline').content; print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    others = ("batch.many", "chunks.packing", "fields.finder", "fields.posts", "metadata.read", "render.html")
    assert "pagepith.result" in loaded
    assert not loaded & {f"pagepith.{name}" for name in others}


def test_names_that_are_imported_on_demand_are_listed_and_others_are_missing():
    assert set(pagepith.__all__) <= set(dir(pagepith))
    assert not hasattr(pagepith, "extract_few")

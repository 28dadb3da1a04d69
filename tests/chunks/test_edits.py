"""An edit changes only the chunks near it, also inside one long section."""

import pytest

from tests.batch.test_second_runs import prose
from tests.pages import whole

SHAPES = {
    "paragraphs": ("", "<p>{}"),
    "list": ("<ul>", "<li>{}"),
    "table": ("<table><tr><th>Boat<th>Notes", "<tr><td>a<td>{}"),
    "code": ("<pre>", "{}\n"),
    "one paragraph": ("<p>", "{} "),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("overlap", [0, 100])
def test_an_insertion_changes_few_chunks(shape, overlap):
    def ids(texts):
        opening, each = SHAPES[shape]
        return {
            chunk.id
            for chunk in whole(opening + "".join(map(each.format, texts))).chunks(600, overlap=overlap)
        }

    texts = [prose(n, 1 + n % 2) for n in range(300)]
    before = ids(texts)
    assert 50 < len(before) < 110
    for place in (0, 40, 150):
        assert 1 <= len(ids([*texts[:place], prose("new", 2), *texts[place:]]) - before) <= 5

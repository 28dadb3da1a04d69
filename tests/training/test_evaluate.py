import gzip
import json

import numpy as np
import pytest

from pagepith.cli.main import main
from pagepith.errors import DataError
from pagepith.evaluation.corpus import read_corpus
from pagepith.evaluation.measures import Score, bootstrap_interval, snippet_counts, snippet_score, word_score
from pagepith.evaluation.scoring import PageScore, summarise
from tests.training.corpora import write_corpus


def test_word_f1_counts_bags_of_lower_case_words():
    assert word_score("The cat, the dog", "the cat sat on a mat") == pytest.approx((2 / 4, 2 / 6, 0.4))
    assert (word_score("", "").f1, word_score("x", "").f1, word_score("", "x").f1) == (1, 0, 0)
    assert (word_score("石桥", "老石桥").f1, word_score("石桥", "老石桥", split_han=True).f1) == (0, 0.8)


def test_snippet_f1_is_pooled_over_pages():
    first = snippet_counts("one  two\nthree", ["one two", "four"], ["three", "five"])
    assert first == (1, 1, 1)
    assert snippet_score([first, (3, 0, 1)]) == pytest.approx((4 / 6, 4 / 5, 8 / 11))


def test_intervals_widen_when_pages_share_sites():
    rows = np.repeat([0.0, 1.0] * 5, 10)
    by_page = bootstrap_interval(rows, [str(i) for i in range(100)])
    by_site = bootstrap_interval(rows, [str(i // 10) for i in range(100)])
    assert by_site[0] < by_page[0] < 0.5 < by_page[1] < by_site[1]


def test_quality_figures(tmp_path):
    page = read_corpus(write_corpus(tmp_path / "pages", sites=1))[0]
    pairs = [(0.9, 1.0), (0.6, 0.9), (0.7, 0.5), (0.2, 0.1)]
    scores = [PageScore(page, Score(f1, f1, f1), None, quality=quality) for quality, f1 in pairs]
    expected = {"auc": 0.75, "poor_in_lowest": 0.5, "routed": 0.75, "poor": 0.5, "calibration_error": 0.175}
    assert summarise(scores)["quality"] == pytest.approx(expected)


def test_both_layouts_are_read_and_a_folder_of_folders(tmp_path):
    write_corpus(tmp_path / "flat", sites=1, pages=1, labelled=False)
    for folder in ("html", "ground-truth"):
        (tmp_path / "split" / folder).mkdir(parents=True)
    (tmp_path / "split/html/7.html.gz").write_bytes(gzip.compress(b"<p>Hello</p>"))
    labels = {
        "url": "https://www.mill.example/a",
        "_internal": {"page_type": {"primary": "forum"}},
        "ground_truth": {"main_content": None, "with": ["Hello"], "publish_date": "2020-01-02"},
    }
    (tmp_path / "split/ground-truth/7.json").write_text(json.dumps(labels), encoding="utf-8-sig")
    flat, split = read_corpus(tmp_path)
    assert (flat.corpus, flat.site, flat.labelled) == ("flat", "mill0.example", False)
    assert (split.site, split.text, split.page_type, split.wanted) == (
        "mill.example",
        "",
        "forum",
        ("Hello",),
    )


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("{", "not valid JSON"),
        ("[]", "JSON object"),
        ('{"text": 5}', "must be text"),
        ('{"page_type": "poem"}', "poem"),
    ],
)
def test_malformed_labels_name_their_file(tmp_path, labels, message):
    (tmp_path / "a.html").write_text("<p>Hello</p>")
    (tmp_path / "a.json").write_text(labels)
    with pytest.raises(DataError, match=f"a.json.*{message}"):
        read_corpus(tmp_path)


def test_the_command_reports_and_lists_a_refused_page_as_the_worst(tmp_path, capsys):
    folder = write_corpus(tmp_path / "pages", sites=2)
    (folder / "mill0.example_0.html").write_bytes(b"%PDF-1.7")
    assert main(["evaluate", "--data-dir", str(folder), "--output", str(tmp_path / "report.json")]) == 0
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["corpora"]["pages"]["text"]["recall"] == report["corpora"]["pages"]["title"]["f1"] == 0.75
    assert (report["worst"][0]["name"], report["worst"][0]["error"]) == ("mill0.example_0", "not_html")
    assert "0.750" in capsys.readouterr().out

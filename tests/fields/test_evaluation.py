import json

from pagepith.cli.main import main
from tests.fields.test_posts import SAID, URL, posted
from tests.fields.test_product import offering


def test_evaluate_scores_the_fields(tmp_path, capsys):
    stated = json.dumps(offering("24.9", sku="M"))
    shop = f"<script type=application/ld+json>{stated}</script><h1>Harbour Mug</h1>"
    posts = [{"text": text, "user": "/u/Bo" if name == "Bo" else "Someone else"} for name, text in SAID[:2]]
    pages = {
        "shop": (shop, {"product": {"price": ["24.90"], "sku": ["N"], "currency": ["€"], "gtin": None}}),
        "thread": (f"<title>Forum</title><h1>Rowing</h1>{posted('divs')}", {"posts": posts}),
    }
    for name, (html, truth) in pages.items():
        (tmp_path / f"{name}.html").write_text(html)
        (tmp_path / f"{name}.json").write_text(json.dumps({"url": URL, "ground_truth": truth}))
    assert main(["evaluate", "--data-dir", str(tmp_path), "--output", str(tmp_path / "out" / "r.json")]) == 0
    fields = json.loads((tmp_path / "out" / "r.json").read_text())["corpora"][tmp_path.name]["fields"]
    assert [fields[name]["f1"] for name in ("price", "currency", "sku", "post_authors")] == [1, 1, 0, 0.5]
    assert (fields["posts"]["precision"], fields["posts"]["recall"]) == (0.5, 1)
    assert "post_authors" in capsys.readouterr().out

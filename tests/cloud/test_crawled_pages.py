"""From a crawl, through the service, to an index."""

from pagepith.cli.main import main
from tests.crawl.web import names, page, site  # noqa: F401
from tests.index import apply, changes_in, chunks_in


def test_an_exports_changes_follow_an_uploaded_site(aws, site, tmp_path):  # noqa: F811
    crawl = ["crawl", site.url, "--output-dir", str(tmp_path / "crawl"), "--model", "baseline"]
    out, index = tmp_path / "export", {}

    def titles():
        assert main([*crawl, "--upload"]) == 0
        aws.drain()
        assert main(["export", str(out), "--format", "chunks"]) == 0
        assert apply(index, changes_in(out)) == chunks_in(out)
        return {chunk["url"].removeprefix(site.url): chunk["title"] for chunk in index.values()}

    site.update({"/": page("Boats", "/a", "/b"), "/a": page("Oars"), "/b": page("Sails")})
    main(crawl)
    assert titles() == {"/": "Boats", "/a": "Oars", "/b": "Sails"}
    site["/a"] = page("Masts")
    del site["/b"]
    main(crawl)
    assert titles() == {"/": "Boats", "/a": "Masts"}
    assert sorted(change["op"] for change in changes_in(out)) == ["delete", "delete", "upsert"]
    assert [item["Key"].rpartition("/")[2] for item in aws.pages.objects()] == ["@index", "a"]

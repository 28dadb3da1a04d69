"""Runs inside harvest-webforum's environment: pages in, and each one's posts with their writers out."""

import gzip
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

from harvest import extract_data


def posts_of(path: str, url: str) -> list[tuple[str, str | None]]:
    try:
        with redirect_stdout(sys.stderr):
            posts = extract_data(gzip.decompress(Path(path).read_bytes()).decode(), url)["posts"]
    except Exception as error:  # a failure scores as no posts
        print(f"{url}: {error!r}", file=sys.stderr)
        return []
    return [(post["post_text"], post.get("user")) for post in posts]


if __name__ == "__main__":
    print(json.dumps([posts_of(*page) for page in json.load(sys.stdin)]))

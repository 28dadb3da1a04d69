"""What is asked of a deployed stack, through its buckets and its API alone."""

import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import urllib3

from infra.deploy.ministack import CheckError, wait_for
from infra.templates import ROOT
from infra.warc import warc_of
from pagepith.cloud.aws.queues import DEAD_LETTER_QUEUES, WORK_QUEUES, depth
from pagepith.cloud.aws.stack import Stack

ARTICLE = (ROOT / "samples" / "article.html").read_bytes()
# Its quality is far under the default threshold, so it goes through the fallback.
SHELL = (ROOT / "samples" / "javascript-shell.html").read_bytes()
CONTENT, FURNITURE = "Warm the water", "cookies"
WARC = warc_of("https://archive.example/", ARTICLE)


def expect(holds: object, what: str) -> None:
    if not holds:
        raise CheckError(f"not so: {what}")
    print(f"  {what}", flush=True)


@dataclass(frozen=True)
class Deployed:
    stack: Stack
    endpoint: str

    def call(self, method: str, path: str, api: str = "ApiUrl", **sent: Any) -> urllib3.BaseHTTPResponse:
        """By MiniStack's path for an API, since at the API's own host it answers /health itself."""
        api_id = urlsplit(self.stack[api]).netloc.partition(".")[0]
        url = f"{self.endpoint}/_aws/execute-api/{api_id}/$default{path}"
        return urllib3.request(method, url, timeout=90, retries=False, **sent)

    def upload(self, body: bytes, **asked: object) -> str:
        """Sends a page through POST /pages, and gives its ID once it is final."""
        answer = self.call("POST", "/pages", json=asked).json()
        address = urlsplit(answer["upload_url"])
        put = f"{self.endpoint}{address.path}?{address.query}"
        urllib3.request("PUT", put, body=body, headers={"Host": address.netloc}, retries=False)
        self.final_answer(answer["id"])
        return answer["id"]

    def final_answer(self, name: str) -> dict[str, Any]:
        def look() -> dict[str, Any] | None:
            answer = self.call("GET", f"/results/{name}").json()
            return answer if answer.get("status") == "final" else None

        return wait_for(f"the result {name}", look)

    def final_record(self, key: str) -> dict[str, Any]:
        def look() -> dict[str, Any] | None:
            record = json.loads(self.stack.bucket("Results").read(f"{key}.json")[0] or "{}")
            return record if record.get("status") in ("final", "failed") else None

        return wait_for(f"the result of {key}", look)

    def settle(self) -> None:
        queues = (*WORK_QUEUES, *DEAD_LETTER_QUEUES)
        wait_for("empty queues", lambda: not any(sum(depth(self.stack[queue])) for queue in queues))

    def stored(self) -> dict[tuple[str, str], bytes | None]:
        buckets = [self.stack.bucket(name) for name in ("Pages", "Results", "Models", "Training")]
        return {(b.name, item["Key"]): b.read(item["Key"])[0] for b in buckets for item in b.objects()}

    def check_buckets(self, prefix: str) -> None:
        pages, results = self.stack.bucket("Pages"), self.stack.bucket("Results")
        sent = {"an article.html": ARTICLE, "shell.html": SHELL, "empty": b"", "crawl.warc": WARC}
        for key, body in sent.items():
            pages.put(prefix + key, body)
        article, shell, empty, crawl = (self.final_record(prefix + key) for key in sent)
        self.settle()
        content = article["result"]["content"]
        expect(CONTENT in content and FURNITURE not in content, "an article has its content and no furniture")
        expect(article["result"]["model_version"] != "baseline", "the layer's models extracted it")
        markdown = results.read(f"{prefix}an article.html.md")[0]
        expect(markdown == article["result"]["markdown"].encode(), "its Markdown is beside it")
        expect(shell["status"] == "final" and shell["fallback"], "a doubtful page went through the fallback")
        expect(empty["error"]["code"] == "empty_input", "an empty object failed by name")
        part = results.read(crawl["archive"]["parts"][0]["key"])[0] or b""
        expect(CONTENT.encode() in part, "a WARC file's page was extracted")

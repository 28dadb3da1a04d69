"""A stack that is ready to train."""

import json

from infra.local.training_service import TrainingService
from pagepith.cli.main import main
from tests.cloud.harness import ARTICLE

TEXT = (
    "Why sourdough rises slowly in winter. Water is the one ingredient whose temperature is easy to change."
)


def write_corpus(folder, sites):
    folder.mkdir()
    for site in sites:
        (folder / f"{site}.html").write_bytes(ARTICLE)
        labels = {"url": f"https://{site}.example/", "text": TEXT, "page_type": "article"}
        (folder / f"{site}.json").write_text(json.dumps(labels))
    return str(folder)


def ready_to_train(aws, folder):
    assert main(["data", "push", write_corpus(folder / "base", "abcdef"), "--holdout", "0.34"]) == 0
    aws.stack.bucket("Training").put("code/source.tar.gz", b"")
    return TrainingService(aws.local, aws.invoke)

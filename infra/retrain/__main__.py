"""Play scheduled retraining on the local stack: corrections in, a better model out, a worse one refused."""

import json
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from infra.local.arguments import fresh_logs
from infra.local.stack import LocalStack
from infra.retrain.scenario import choose_pages
from infra.retrain.story import Story
from pagepith.errors import PagepithError

PARAMETERS = {
    "ModelRefreshSeconds": "0",
    "TrainingHyperparameters": json.dumps({"effort": "quick", "episodes": "200"}),
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of labelled pages")
    parser.add_argument("--pages", type=int, default=90, help="how many to use; a third go to the gate")
    args = parser.parse_args()
    try:
        pages = choose_pages(args.data, args.pages)
        with (
            LocalStack(PARAMETERS, logs=fresh_logs("retrain")) as local,
            tempfile.TemporaryDirectory() as scratch,
        ):
            Story(local, pages, Path(scratch)).play()
    except PagepithError as error:
        sys.exit(f"FAILED: {error}")


if __name__ == "__main__":
    main()

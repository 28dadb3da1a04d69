"""Send many uploads through the local stack while things go wrong, then audit the buckets."""

import sys
import time
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from infra.local.arguments import files_in, fresh_logs, parser_for
from infra.local.stack import LocalStack
from infra.soak.audit import audit
from infra.soak.traffic import Traffic
from pagepith.cloud.aws.queues import DEAD_LETTER_QUEUES, redrive

UPLOADS_AHEAD = 40
LONGEST_LIFE_CALLS = 2000


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--pages", type=Path, required=True)
    parser.add_argument("--uploads", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    files, started = files_in(args.pages), time.monotonic()

    with LocalStack(dict(args.parameters), concurrency=2, logs=fresh_logs("soak")) as local:
        tally = local.logs / "faults.log"
        tally.touch()
        local.preload = "infra.soak.faults"
        local.environment = {
            "SOAK_FAULTS": str(tally),
            "SOAK_SEED": str(args.seed),
            "SOAK_LONGEST_LIFE": str(min(LONGEST_LIFE_CALLS, 4 * args.uploads + 20)),
        }
        local.start_polling()
        traffic = Traffic(local.stack, files, args.seed)
        for number in tqdm(
            range(args.uploads), unit=" uploads", mininterval=0.1 if sys.stderr.isatty() else 60
        ):
            traffic.upload(number)
            if number % UPLOADS_AHEAD == 0:
                local.wait_for_backlog(UPLOADS_AHEAD)
        traffic.release_events()
        local.drain()

        # As an operator would once the trouble is over. Only the poison pages may die again.
        injected = traffic.counts + Counter(tally.read_text().splitlines())
        tally.unlink()
        redriven = sum(
            redrive(local.stack[dead], local.stack[queue]) for dead, queue in DEAD_LETTER_QUEUES.items()
        )
        local.drain()
        endings, problems = audit(local.stack, traffic.newest)

    for title, counts in (
        ("sent and injected", injected),
        (f"how the {len(traffic.newest):,} pages ended", endings),
    ):
        print(f"\n{title}")
        for name, count in counts.most_common():
            print(f"{count:8,}  {name}")
    print(f"\n{redriven:,} dead letters redriven once, after the faults stopped")
    print(*problems[:50], f"{len(problems):,} problems, in {time.monotonic() - started:.0f} s", sep="\n")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())

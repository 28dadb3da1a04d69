"""Send many uploads through the local stack while things go wrong, then audit the buckets."""

import sys
import time
from pathlib import Path

from infra.local.arguments import files_in, fresh_logs, parser_for
from infra.soak.audit import readable
from infra.soak.breaks import BREAKS
from infra.soak.run import Report, soak

# With these, a result is no longer what a direct extraction gives, or has no K.md or event to check.
_UNSUITED = ("SiteMemory", "LlmProvider", "ResultFiles", "ResultEventBus")


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--pages", type=Path, required=True)
    parser.add_argument("--uploads", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--break", dest="broken", choices=[*BREAKS, "each"], help="to show that the audit can fail"
    )
    args = parser.parse_args()
    parameters, found, started = dict(args.parameters), files_in(args.pages), time.monotonic()
    if unsuited := parameters.keys() & _UNSUITED:
        parser.error(f"the audit cannot judge a stack with {unsuited.pop()}")
    if 2 * len(files := readable(found)) < len(found):
        sys.exit(f"only {len(files):,} of the {len(found):,} files in {args.pages} can be extracted")

    def run(broken: str | None) -> Report:
        return soak(files, args.uploads, args.seed, parameters, fresh_logs("soak"), broken)

    if args.broken == "each":
        caught = []
        for name in BREAKS:
            caught.append(problems := run(name).problems)
            print(
                f"{name}: {len(problems):,} problems, such as {problems[0]}"
                if problems
                else f"{name}: MISSED"
            )
        return int(not all(caught))
    report = run(args.broken)
    tables = {"sent and injected": report.injected, "how the pages ended": report.endings}
    for title, counts in (tables | {"the functions' calls": report.calls}).items():
        print(f"\n{title}")
        for name, count in counts.most_common():
            print(f"{count:8,}  {name}")
    summary = f"{len(report.problems):,} problems, in {time.monotonic() - started:.0f} s"
    print("", *report.problems[:50], summary, sep="\n")
    return int(bool(report.problems))


if __name__ == "__main__":
    sys.exit(main())

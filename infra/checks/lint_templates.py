"""cfn-lint on the translated templates. On the SAM source it misses cycles and short visibility timeouts."""

import json
import sys
from typing import Any

from cfnlint.api import ManualArgs, lint

from infra.loopback import REGION, stay_on_loopback
from infra.templates import all_templates


def problems(template: dict[str, Any]) -> list[str]:
    matches = lint(json.dumps(template, indent=1), config=ManualArgs(regions=[REGION]))
    return [
        f"{match.rule.id} {match.message} at {'/'.join(map(str, getattr(match, 'path', [])))}"
        for match in matches
    ]


def main() -> int:
    stay_on_loopback()
    found = [
        f"{path.name}: {problem}"
        for path, template in all_templates().items()
        for problem in problems(template)
    ]
    print("\n".join(found) or "cfn-lint: the translated templates are clean")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())

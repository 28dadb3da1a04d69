"""Keep the local stack up until Ctrl-C, for curl, the AWS CLI and pagepith's own commands."""

import os
import signal
import time
from contextlib import suppress

from infra.local.arguments import fresh_logs, parser_for
from infra.local.stack import LocalStack
from infra.loopback import loopback_environment

_EXPORTED = (
    "AWS_ENDPOINT_URL",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_DEFAULT_REGION",
    "AWS_REGION",
)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--api-port", type=int, default=3000)
    parser.add_argument("--aws-port", type=int, default=4566)
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    local = LocalStack(
        dict(args.parameters), ports=(args.aws_port, args.api_port), concurrency=2, logs=fresh_logs("serve")
    )
    with suppress(KeyboardInterrupt), local:
        local.start_polling()
        environment = loopback_environment(local.endpoint)
        print(f"API             {local.api_url}")
        print(f"pages bucket    s3://{local.stack['PagesBucket']}")
        print(f"results bucket  s3://{local.stack['ResultsBucket']}")
        print(f"function logs   {os.path.relpath(local.logs)}")
        print("\nFor the AWS CLI and pagepith, in another shell:")
        print("export", *(f"{name}={environment[name]}" for name in _EXPORTED))
        print("\nCtrl-C stops the stack and discards its contents.", flush=True)
        while True:
            local.backlog()
            time.sleep(5)


if __name__ == "__main__":
    main()

"""The environment that keeps AWS clients and every dependency's telemetry on this machine."""

import os

REGION = "us-east-1"
ACCOUNT = "123456789012"
_FORGOTTEN = ("AWS_", "PAGEPITH_", "ARTICLE_EXTRACTOR_")
# Nothing can listen on port 0, so a stray call fails at once.
NOWHERE = "http://127.0.0.1:0"


def loopback_environment(endpoint: str = NOWHERE) -> dict[str, str]:
    return {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "local",
        "AWS_SECRET_ACCESS_KEY": "local",
        "AWS_DEFAULT_REGION": REGION,
        "AWS_REGION": REGION,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "NO_PROXY": "127.0.0.1,localhost",
        "ORT_DISABLE_TELEMETRY": "1",
        "SAM_CLI_TELEMETRY": "0",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "MLFLOW_DISABLE_TELEMETRY": "true",
        "DO_NOT_TRACK": "1",
    }


def stay_on_loopback(endpoint: str = NOWHERE) -> None:
    """Also unsets the user's own settings, which could lead to a real account or another model."""
    for name in [name for name in os.environ if name.startswith(_FORGOTTEN)]:
        del os.environ[name]
    os.environ.update(loopback_environment(endpoint))

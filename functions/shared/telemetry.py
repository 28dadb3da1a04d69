"""Structured logs and metrics. They carry identifiers, never a page's text."""

import logging
import traceback
import warnings

from aws_lambda_powertools import Logger, Metrics
from aws_lambda_powertools.logging.utils import copy_config_to_registered_loggers
from botocore.exceptions import BotoCoreError, ClientError

from pagepith.errors import PagepithError

logger = Logger()
metrics = Metrics()
copy_config_to_registered_loggers(logger, include={logging.getLogger("pagepith").name})
# A duplicate event has nothing to count.
warnings.filterwarnings("ignore", "No application metrics to publish")


def count(**values: int) -> None:
    for name, value in values.items():
        metrics.add_metric(name, "Count", int(value))


def log_error(message: str, error: BaseException, **fields: object) -> None:
    """An unexpected error's text may quote the page, so only its type and place are logged."""
    expected = isinstance(error, PagepithError | BotoCoreError | ClientError)
    frames = [f"{frame.filename}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    detail = str(error) if expected else None
    logger.error(
        message, extra={"error": type(error).__name__, "detail": detail, "frames": frames[-6:], **fields}
    )

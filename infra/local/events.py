"""Events as AWS sends them."""

import json
from urllib.parse import quote_plus


def s3_event_body(bucket: str, key: str) -> str:
    s3 = {"bucket": {"name": bucket}, "object": {"key": quote_plus(key, safe="/")}}
    record = {"eventVersion": "2.3", "eventSource": "aws:s3", "eventName": "ObjectCreated:Put", "s3": s3}
    return json.dumps({"Records": [record]})

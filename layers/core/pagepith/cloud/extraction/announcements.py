"""The EventBridge event for a page whose result is final, or that has failed."""

import json
from dataclasses import dataclass

from pagepith.cloud.aws.clients import client
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.errors import CloudError
from pagepith.cloud.extraction.records import PageRecord

SOURCE = "pagepith"
_DETAIL_TYPES = {"final": "Result Final", "failed": "Result Failed"}
_OF_RESULT = ("url", "page_type", "quality_score", "warnings", "model_version")


@dataclass(frozen=True)
class Announcements:
    bus: str

    def __call__(self, pointer: Pointer, record: PageRecord, bucket: str, key: str) -> None:
        """`bucket` and `key` are the record's. The event holds none of the page's text."""
        if record.status not in _DETAIL_TYPES:
            return
        detail = {
            "schema_version": 1,
            "status": record.status,
            "updated_at": record.updated_at.isoformat(),
            "page": {"bucket": pointer.bucket, "key": pointer.key, "metadata": record.metadata},
            "result": {"bucket": bucket, "key": key},
            "error": record.error and record.error.code,
            **{name: getattr(record.result, name, None) for name in _OF_RESULT},
        }
        entry = {"Source": SOURCE, "DetailType": _DETAIL_TYPES[record.status], "Detail": json.dumps(detail)}
        answer = client("events").put_events(Entries=[{"EventBusName": self.bus, **entry}])
        # EventBridge can refuse an entry and still answer 200.
        if answer["FailedEntryCount"]:
            raise CloudError(f"EventBridge refused the event: {answer['Entries'][0].get('ErrorCode')}")

"""How often a message has really been tried. SQS also counts the deliveries that Lambda throttled."""

from dataclasses import dataclass

from pagepith.cloud.aws.messages import send_batch
from pagepith.cloud.documents import Document
from pagepith.cloud.extraction.results import ResultStore


class Tally(Document):
    attempts: int


@dataclass(frozen=True)
class Attempts:
    results: ResultStore
    most: int
    dead_letters: str

    def begin(self, message_id: str) -> bool:
        """Whether a message that has come again may be tried. The first delivery counts but is not stored."""
        key = self.results.scratch_key(f"attempts {message_id}")
        raw = self.results.bucket.read(key)[0]
        made = Tally.parse(raw).attempts if raw else 1
        if made < self.most:
            self.results.bucket.put(key, Tally(attempts=made + 1).to_bytes())
        return made < self.most

    def set_aside(self, body: str) -> None:
        send_batch(self.dead_letters, [body])

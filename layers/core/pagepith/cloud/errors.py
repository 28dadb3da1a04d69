"""What can go wrong between pagepith and AWS."""

from pagepith.errors import PagepithError


class CloudError(PagepithError):
    """An AWS service is unreachable, refused the call, or lacks something that the stack needs."""

    code = "aws_error"


class ConflictError(CloudError):
    """Another writer changed the object first."""

    code = "conflict"


class FormatError(PagepithError):
    """A stored document or a message cannot be read."""

    code = "bad_format"


class VersionError(FormatError):
    """A stored document or a message was written by another version of pagepith."""

    code = "unknown_version"


class GaveUpError(PagepithError):
    """More attempts at a message would not help. Its failure is recorded, and it becomes a dead letter."""

    code = "gave_up"

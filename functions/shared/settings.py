"""Typed settings from a function's environment."""

import os
from typing import Self

from pydantic import BaseModel


class Settings(BaseModel):
    @classmethod
    def from_environment(cls) -> Self:
        """Each field is read from its name in capitals. The template passes an unused setting as empty."""
        given = {name: os.environ.get(name.upper()) for name in cls.model_fields}
        return cls.model_validate({name: value for name, value in given.items() if value})

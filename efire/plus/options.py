"""The settings of efire-plus."""

from pydantic import BaseModel


class PlusOptions(BaseModel):
    pass

"""The base of everything that is observed, saved or sent."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError


class Model(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. The values are not validated again."""
        return self.model_copy(update=changes)


def explain(error: ValidationError) -> str:
    """One line that names the first few bad fields."""
    return explain_fields(error.errors())


def explain_fields(errors: Any) -> str:
    lines = []
    for problem in errors[:3]:
        place = ".".join(str(part)[:60] for part in problem["loc"] if part != "body")
        plain = {"missing": "is required", "extra_forbidden": "is not a known name"}.get(problem["type"])
        message = problem["msg"].removeprefix("Value error, ")
        lines.append(f"{place} {plain}" if place and plain else f"{place}: {message}" if place else message)
    return "; ".join(lines)

import math

import click


class Quantity(click.ParamType[float]):
    """A finite number from 0 up, with or without its unit. click's own range lets nan through."""

    name = "number"

    def __init__(self, unit: str) -> None:
        self._unit = unit

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        number: float = click.FLOAT(str(value).removesuffix(self._unit), param, ctx)
        if not 0 <= number < math.inf:
            self.fail(f"{value!r} is not a finite number from 0 up", param, ctx)
        return number

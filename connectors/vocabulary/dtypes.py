"""A data type's short name, from the name that a framework or a person gives it."""

import re

_ALIASES = {"half": "fp16", "float": "fp32", "double": "fp64", "long": "int64"}
_KNOWN = re.compile(
    r"fp(16|32|64)|bf16|tf32|u?int(4|8|16|32|64)|bool|complex(32|64|128)|nvfp4|mxfp[468]"
    r"|fp8(_e4m3(fnuz)?|_e5m2(fnuz)?|_e8m0)?|fp6(_e2m3|_e3m2)?|fp4(_e2m1(_x2)?)?"
)


def dtype_of(name: str) -> str | None:
    short = re.sub(r"^(torch|numpy|np|jnp|tl)\.", "", name.strip().lower())
    short = re.sub(r"^(float|f)(?=\d)", "fp", short.replace("bfloat", "bf"))
    # PyTorch's `fn` and `fnu` mark the usual formats; `fnuz` is another one.
    short = re.sub(r"fnu?(?!u?z)", "", _ALIASES.get(short, short))
    return short if _KNOWN.fullmatch(short) else None

"""The units of times, memory and rates, for every format. One that is not here is never guessed."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from connectors.errors import BadInput
from connectors.measurements import Metric


class Unit(NamedTuple):
    metric: Metric
    factor: float
    """To ms, to MB, or to the rate's `name`."""
    name: str = ""


MILLISECONDS = {
    "ps|picoseconds?": 1e-9,
    "ns|nsecs?|nanos|nanoseconds?": 1e-6,
    "[uμ]s|[uμ]secs?|micros|microseconds?": 1e-3,
    "ms|msecs?|millis|milliseconds?": 1.0,
    "s|secs?|seconds?": 1e3,
}
PREFIXES = {"": 1.0, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12, "p": 1e15} | {
    f"{letter}i": 1024.0**power for power, letter in enumerate("kmgt", 1)
}
BYTES, RUNS = "b|bytes?", "ops?|operations?|its?|iters?|iterations?|calls?|runs?|loops?"
RATES = {BYTES: ("GB/s", 1e9), "flops?": ("TFLOP/s", 1e12), f"{RUNS}|1": ("ops/s", 1.0)}
"""By what is counted: the one unit of its rates, and how many a second that is."""
EXAMPLES = "ms, us, GB/s or TFLOPS"
_LABEL = re.compile(
    r"\b(execution|elapsed|wall|mean|median|average|avg|peak|time|runtime|latency|duration|memory"
    r"|usage|bandwidth|throughput|performance|speed|in)\b"
)


@lru_cache(maxsize=1024)
def unit_named(text: str) -> Unit | None:
    """Also of a label such as `Time (ms)`."""
    if len(text) > 100:
        return None
    enclosed = re.fullmatch(r"[^/]*[(\[](.+)[)\]]", text.strip())
    # Case alone tells bits from bytes. Folding it also gives µ one spelling.
    words = re.sub(r"\b([KMGT])b\b", r"\1bit", enclosed[1] if enclosed else text).casefold()
    words = re.sub(r"\s*(/|\bper\b)\s*", "/", _LABEL.sub("", words.replace("_", " ")).strip(" ,:"))
    words = re.sub(r"^([kmgtp]?(flop|op))s$", r"\1/s", words) if words != "hz" else "1/s"
    counted, _, per = words.partition("/")
    if milliseconds := _milliseconds(per):
        return None if _milliseconds(counted) else _rate(counted, 1e3 / milliseconds)
    if per and not re.fullmatch(f"{RUNS}|step|batch|token|launch", per):
        return None
    if milliseconds := _milliseconds(counted):
        return Unit("time", milliseconds)
    return Unit("memory", size / 1e6) if (size := _multiple(counted, BYTES)) else None


def _milliseconds(word: str) -> float | None:
    return next((ms for names, ms in MILLISECONDS.items() if re.fullmatch(names, word)), None)


def _multiple(word: str, names: str) -> float | None:
    found = re.fullmatch(f"({'|'.join(PREFIXES)})(?:{names})", word)
    return PREFIXES[found[1]] if found else None


def _rate(counted: str, per_second: float) -> Unit | None:
    for names, (name, size) in RATES.items():
        if multiple := _multiple(counted, names):
            return Unit("rate", multiple / size * per_second, name)
    return Unit("rate", per_second, f"{counted}/s") if counted.isalpha() else None


def units_of(
    stated: Iterable[str], hint: str | None, no_figures: str = ""
) -> dict[str, Unit | None]:
    """What each of a file's units is. The hint never overrules one that is known, so that no rate
    becomes a time. Raises BadInput if none is known. It says `no_figures` if that is given, since
    naming a unit would not help then."""
    units = {text: unit_named(text) for text in stated}
    unknown = sorted(text for text, unit in units.items() if not unit)
    if hint and not unit_named(hint):
        raise BadInput(f"--unit is {hint!r:.40}, which is no known unit, such as {EXAMPLES}")
    if hint and len(unknown) > 1:
        raise BadInput(
            f"--unit cannot stand for both {unknown[0]!r:.40} and {unknown[1]!r:.40}. "
            "Leave it out, or name known units in the file."
        )
    if hint:
        return units | dict.fromkeys(unknown, unit_named(hint))
    if unknown and len(unknown) == len(units):
        raise BadInput(no_figures) if no_figures else unknown_unit(unknown[0])
    return units


def unknown_unit(text: str) -> BadInput:
    cause = f"the unit {text!r:.40} is not known" if text else "no unit is stated"
    return BadInput(f"{cause}. Name it with --unit, such as {EXAMPLES}.")

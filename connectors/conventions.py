"""How the manifest format spells durations, instants, names, types and GPUs."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime

from connectors.specs import Hardware

DTYPES = {
    "float32": "fp32",
    "float16": "fp16",
    "bfloat16": "bf16",
    "float64": "fp64",
    "float8_e4m3fn": "fp8_e4m3",
    "float8_e5m2": "fp8_e5m2",
}
UNKNOWN = "unknown"
ARCHITECTURES = {
    "sm_70": "V100",
    "sm_75": "T4",
    "sm_80": "A100|A800|A30",
    "sm_86": "A10G?|A40|RTX A[456]000|RTX 30[6-9]0",
    "sm_89": "L4|L40S?|RTX [456]000 Ada|RTX 40[6-9]0",
    "sm_90": "H100|H800|G?H200|H20",
    "sm_100": "B100|G?B200",
    "sm_103": "G?B300",
    "sm_120": "RTX 50[6-9]0",
}
H100_FORM_FACTORS = {"NVIDIA H100 PCIe": "PCIe", "NVIDIA H100 80GB HBM3": "80GB HBM3"}


def nanoseconds(milliseconds: float) -> int:
    # Not round(), which sends halves to the even neighbour.
    return math.floor(milliseconds * 1e6 + 0.5)


def instant(moment: datetime) -> str:
    """UTC, cut to milliseconds. A time without a zone is UTC already."""
    if moment.tzinfo is not None:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return moment.isoformat(timespec="milliseconds") + "Z"


def kebab(text: str) -> str:
    return re.sub("[^a-z0-9]+", "-", text.lower()).strip("-")[:100]


def dtype_name(torch_name: str) -> str:
    return DTYPES.get(torch_name, torch_name)


def architecture_of(card: str) -> str:
    for architecture, models in ARCHITECTURES.items():
        if re.search(rf"\b({models})\b", card):
            return architecture
    return UNKNOWN


def hardware_of(card: str) -> Hardware:
    """The hardware block for a card, named as its driver names it."""
    architecture = architecture_of(card)
    if architecture != UNKNOWN or re.search("NVIDIA|Tesla", card):
        vendor = "nvidia"
    else:
        vendor = "amd" if re.search("AMD|Radeon|Instinct", card) else UNKNOWN
    hardware = Hardware(vendor=vendor, product=card, architecture=architecture)
    if card in H100_FORM_FACTORS:
        hardware.update({"product": "NVIDIA H100", "formFactor": H100_FORM_FACTORS[card]})
    return hardware


def card_key(name: str | None) -> str:
    """The same for names that differ only by case or by their kind of space."""
    return " ".join((name or "").replace("_", " ").casefold().split())


def one_spelling(cards: Iterable[str | None]) -> dict[str | None, str]:
    """For each name that is a rarer spelling of another, that other."""
    uses = Counter(filter(None, cards))
    rarest_first = sorted(uses, key=lambda name: (-uses[name], len(name), name), reverse=True)
    usual = {card_key(name): name for name in rarest_first}
    return {name: usual[card_key(name)] for name in uses if name != usual[card_key(name)]}

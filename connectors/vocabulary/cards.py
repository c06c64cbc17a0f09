"""A card's product and variant, from the name that a driver or a person gives it."""

import re
import unicodedata
from typing import NamedTuple

from connectors.conventions import UNKNOWN, architecture_of

# Each pattern is matched against a whole name, in capitals and without spaces or the words below.
# Its groups follow the brand.
_PRODUCTS = {
    r"(?:NVIDIA|TESLA|NVIDIATESLA)(G?[ABHKLMPTV]\d{1,4}[GS]?)": "NVIDIA",
    r"(?:NVIDIA)?(?:GEFORCE)?([GR]TX)([1-5]\d[5-9]0)(TI)?(SUPER|D)?(LAPTOP)?": "NVIDIA GeForce",
    r"(?:NVIDIA)?(RTX)(?:(A\d{3,4})|(\d{3,4})(SFF)?(ADA)(?:GENERATION)?)(LAPTOP)?": "NVIDIA",
    r"(?:NVIDIA)?(RTX)(PRO)(\d{3,4}D?)(?:BLACKWELL)?(SFF|LAPTOP)?": "NVIDIA",
    r"(?:NVIDIA)?(QUADRO)(RTX)?([A-Z]{0,2}\d{3,4})": "NVIDIA",
    r"(?:NVIDIA)?(TITAN)(RTX|V|XP?)": "NVIDIA",
    r"(?:AMD)?(?:RADEON)?(?:INSTINCT)?(MI\d{2,3}[AX]?(?:/MI\d{2,3})?)": "AMD Instinct",
    r"(?:AMD)?(?:RADEON)?(RX)(\d{3,4}[MS]?)(XTX?|GRE)?": "AMD Radeon",
    r"(?:AMD)?RADEON(AI)?(PRO)?([RVW]\d{3,4}|\d{3,4}[MS]|VII)": "AMD Radeon",
    r"(?:INTEL)?(?:DATACENTER)?(MAX|FLEX)(\d{3,4})": "Intel Data Center GPU",
    r"(?:INTEL)?ARC(PRO)?([AB]\d{2,3}M?|\d{3}[TV])": "Intel Arc",
}
_VARIANT = re.compile(
    r"\b(?:(?P<form>SXM|PCIE|NVL|SERVER|MAX Q|WORKSTATION)\d?|(?P<memory>\d+) ?GB?"
    r"|MIG (?P<slice>\d+G\.\d+GB))\b"
)
_SAYS_NOTHING = re.compile(r"\((R|TM)\)|\b(GPU|GRAPHICS|TENSOR CORE|EDITION|HBM\dE?|OAM|AC)\b")
_USUAL_MEMORY = {"H100": ("80", "94"), "H800": ("80",), "H200": ("141",), "B200": ("180", "192")}
_MIXED_CASE = ("Ti", "Ada", "Laptop", "Quadro", "Max", "Flex", "PCIe", "Server", "Workstation")
_SPELLED = {word.upper(): word for word in _MIXED_CASE} | {"MAX Q": "Max-Q"}


class Card(NamedTuple):
    gpu: str | None = None
    gpu_variant: str | None = None


def card_of(name: str) -> Card:
    """A name with any word that is not understood gives no card, since that word may matter."""
    text = unicodedata.normalize("NFKC", re.sub("[®™]", " ", name)).upper()
    text = re.sub(r"[\s_-]+", " ", text)
    # Its driver does not say that this is the SXM one.
    text = re.sub(r"H100 80 ?GB HBM3\b", "H100 SXM", text)
    model = _SAYS_NOTHING.sub("", _VARIANT.sub("", text)).replace(" ", "")
    # Other makers use such codes too, so only a well-known one may stand without NVIDIA's name.
    if model.isalnum() and architecture_of(model) != UNKNOWN:
        model = f"NVIDIA{model}"
    for pattern, brand in _PRODUCTS.items():
        if found := re.fullmatch(pattern, model):
            words = [_SPELLED.get(word, word) for word in found.groups() if word]
            return Card(" ".join([brand, *words]), _variant(text, words[0]))
    return Card()


def _variant(text: str, model: str) -> str | None:
    said: dict[str | None, str] = {}
    for found in _VARIANT.finditer(text):
        said.setdefault(found.lastgroup, found[str(found.lastgroup)])
    words = []
    if form := said.get("form"):
        words.append(_SPELLED.get(form, form))
    if (memory := said.get("memory")) and memory not in _USUAL_MEMORY.get(model, ()):
        words.append(f"{memory}GB")
    if part := said.get("slice"):
        words.append(f"MIG {part.lower()}")
    return " ".join(words) or None

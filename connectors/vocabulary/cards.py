"""A card's product and variant, from the name that a driver or a person gives it."""

import re
import unicodedata
from collections.abc import Hashable
from functools import lru_cache

from connectors.conventions import UNKNOWN, architecture_of, card_key

# Each pattern is matched against a whole name, in capitals and without its spaces, its variant and
# the words that say nothing. The product is the brand, followed by the pattern's groups.
_BRANDS = {
    r"(?:NVIDIA|TESLA|NVIDIATESLA)(G?[ABHKLMPTV]\d{1,4}[GS]?)": "NVIDIA",
    r"(?:NVIDIA)?(?:GEFORCE)?([GR]TX)(\d[06][5-9]0)(TI)?(SUPER|D)?(LAPTOP)?": "NVIDIA GeForce",
    r"(?:NVIDIA)?(RTX)(?:(A\d{3,4})|(\d{3,4})(SFF)?(ADA))(LAPTOP)?": "NVIDIA",
    r"(?:NVIDIA)?(RTX)(PRO)(\d{3,4}D?)(SFF|LAPTOP)?": "NVIDIA",
    r"(?:NVIDIA)?(?:(QUADRO)(RTX)?([A-Z]{0,2}\d{3,4})|(TITAN)(RTX|V|XP?))": "NVIDIA",
    r"(?:AMD)?(?:RADEON)?(?:INSTINCT)?(MI\d{2,3}[AX]?(?:/MI\d{2,3})?)": "AMD Instinct",
    r"(?:AMD)?(?:RADEON)?(RX)(\d{3,4}[MS]?)(XTX?|GRE)?": "AMD Radeon",
    r"(?:AMD)?RADEON(AI)?(PRO)?([RVW]\d{3,4}|\d{3,4}[MS]|VII)": "AMD Radeon",
    r"(?:INTEL)?(?:DATACENTER)?(MAX|FLEX)(\d{3,4})": "Intel Data Center GPU",
    r"(?:INTEL)?ARC([AB]\d{3}M?|\d{3}[TV])": "Intel Arc",
    r"(?:INTEL)?ARCPRO([AB]\d\dM?)": "Intel Arc Pro",
}
_FORM = r"\b(SXM[23]|SXM|PCIE|NVL|SERVER|MAX Q|WORKSTATION)\d*\b"
_MEMORY = r"(?<!MIG )(?<!\.)\b(\d+) ?GB?\b"
_SLICE = r"\bMIG (\d+G\.\d+GB)\b"
_SAYS_NOTHING = (
    r"\((R|TM)\)|\b(GPU|GRAPHICS|TENSOR CORE|BLACKWELL|GENERATION|EDITION|WITH|DESIGN|DUAL SLOT"
    r"|HBM\dE?|OAM|VF|AC)\b"
)
_USUAL_MEMORY = {"H100": ("80",), "H800": ("80",), "H200": ("141",), "B200": ("180", "192")}
_MIXED_CASE = "Ti Xp Ada Laptop Quadro Max Flex PCIe Server Workstation"
_SPELLED = {word.upper(): word for word in _MIXED_CASE.split()} | {"MAX Q": "Max-Q"}


def card_of(name: str) -> tuple[str | None, str | None]:
    """`gpu` and `gpu_variant`. Any word that is not understood may matter, so it gives neither."""
    text = unicodedata.normalize("NFKC", re.sub(r"(?:[^\w./()+]|_)+", " ", name)).upper()
    # Their drivers name these variants by the kind of memory.
    text = text.replace("H100 80GB HBM3", "H100 SXM").replace("H20 3E", "H20 141GB")
    text = text.replace("H100 NVL 94GB", "H100 NVL")
    model = re.sub(f"{_FORM}|{_MEMORY}|{_SLICE}|{_SAYS_NOTHING}| ", "", text)
    # Other makers use such codes too, so only a well-known one may stand without NVIDIA's name.
    if architecture_of(model) != UNKNOWN:
        model = f"NVIDIA{model}"
    for pattern, brand in _BRANDS.items():
        if found := re.fullmatch(pattern, model):
            words = [_SPELLED.get(word, word) for word in found.groups() if word]
            return " ".join([brand, *words]), _variant(text, words[0])
    return None, None


@lru_cache(maxsize=256)
def card_identity(name: str | None) -> Hashable:
    """Equal for any two names of one card."""
    known = card_of(name or "")
    return known if known[0] else card_key(name)


def _variant(text: str, model: str) -> str | None:
    usual = _USUAL_MEMORY.get(model, ())
    words = [_SPELLED.get(form, form) for form in re.findall(_FORM, text)[:1]]
    words += [f"{size}GB" for size in re.findall(_MEMORY, text) if size not in usual]
    words += [f"MIG {part.lower()}" for part in re.findall(_SLICE, text)]
    return " ".join(words) or None

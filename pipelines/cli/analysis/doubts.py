"""How the two sides of a speedup may differ in more than the kernel."""

from collections.abc import Iterator

from pipelines.cli.analysis.formats import a_few

OLDER_METHOD = (
    "timed by the older method: only since 2025-12-15 does KernelBench flush the L2 cache before "
    "each trial."
)


def precisions(pairs: list[tuple[str | None, str | None]]) -> Iterator[str]:
    """Each pair is the evaluation's precision and its baseline's."""
    if differing := [(own, other) for own, other in pairs if own and other and own != other]:
        here, there = map(a_few, zip(*differing, strict=True))
        yield f"the precisions differ: {here} here, and {there} in the baselines"
    unknown = ["the evaluation (--precision)"] * any(own is None for own, _ in pairs)
    unknown += ["the baselines"] * any(other is None for _, other in pairs)
    if unknown:
        yield (
            f"the precision of {' and of '.join(unknown)} is unknown. KernelBench's stock scripts "
            "time baselines in bf16 but evaluate in fp32."
        )

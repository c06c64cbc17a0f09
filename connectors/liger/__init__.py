"""Liger-Kernel's benchmark files: those on its main branch, and the history that its CI keeps."""

from connectors.batch import Connector
from connectors.formats.liger import UPSTREAM
from connectors.journal import Recorder
from connectors.liger import fetch, normalize, sample
from connectors.liger.families import family_of
from connectors.rows import Credit
from connectors.source import Options, RepositoryAddress, Source, Upstream, option


class LigerOptions(Options):
    liger_repo: RepositoryAddress = option(
        UPSTREAM, "Liger-Kernel's repository.", flag="URL_OR_PATH"
    )
    liger_ref: str = option("main", "Its branch, tag or commit with benchmark/data.", flag="REF")
    liger_pages_ref: str = option(
        fetch.PAGES, "Its branch, tag or commit with the results of CI.", flag="REF"
    )


def _fetch_with(recorder: Recorder, options: LigerOptions) -> None:
    clone_dir = options.data_dir / "clones/liger.git"
    fetch.fetch(recorder, options.liger_repo, options.liger_ref, options.liger_pages_ref, clone_dir)


SOURCE = Source(
    Connector(
        "liger",
        Credit("Liger-Kernel", "LinkedIn", UPSTREAM, "BSD-2-Clause"),
        normalize.normalize,
        family_of=family_of,
    ),
    Upstream(
        lambda options: options.liger_repo,
        _fetch_with,
        LigerOptions,
        sample.sample,
        is_on_by_default=False,
    ),
)

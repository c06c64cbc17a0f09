import pytest

from connectors.batch import Batch
from connectors.sol_execbench.drift import KNOWN_KEYS, report_unknown_keys

REAL = ("started_at", "profiling_results", "scoring_baseline", "result_available_at")


@pytest.mark.parametrize("form", KNOWN_KEYS)
def test_only_a_new_key_is_drift(form):
    batch = Batch()
    report_unknown_keys(batch, "kernel/1", form, [dict.fromkeys([*REAL, "novel"])])
    assert [notice.message for notice in batch.notices] == [f"a {form} has the unknown key 'novel'"]

"""What a fork server imports, so that the processes that it starts need not."""

import gc

import tests.support.project  # noqa: F401
from tests.support import dagster_storage

dagster_storage.install()
# Or each process would copy the memory that it shares, merely by scanning it.
gc.freeze()

"""Read the rows of a kernel's submissions window, and decide which of them count."""

import hashlib
from http import HTTPStatus
from typing import Any

from connectors.errors import BadInput
from connectors.parsing import MAX_SAFE_INTEGER, foreign_unit, validate
from connectors.rows import Reason, Row
from connectors.sol_execbench.replies import Submission
from connectors.sol_execbench.run_manifests import ID_PREFIX, plain_gpu_type

PENDING_STATUSES = ("QUEUED", "PENDING", "RUNNING", "EVALUATING", "PENDING_RESULT")
FAILED_STATUSES = ("FAILED", "SYSTEM_ERROR")
CLOSED = HTTPStatus.UNAUTHORIZED
"""The window's status if it is only for those who log in. The boards alone are then read."""


class Listing(Row, frozen=True):
    """One row of the window. Only a row that passed has `result`."""

    external_id: str
    alias_id: str | None
    gpu_type: str | None
    stack: str | None
    user_id: int | None
    username: str | None
    result: Submission | None = None
    reason: Reason | None = None
    detail: str | None = None
    drift: str | None = None
    yields_to_board: bool = False
    """Whether a board that shows the result overrules this row's reason."""


def whole_number(row: Any, key: str) -> int | None:
    value = row.get(key) if isinstance(row, dict) else None
    return value if type(value) is int and 0 <= value <= MAX_SAFE_INTEGER else None


def text_in(row: Any, key: str) -> str | None:
    value = row.get(key) if isinstance(row, dict) else None
    return value if isinstance(value, str) else None


def external_id_of(row: Any, key: str) -> str:
    """A row without a usable id is named after its content, so that it is still accounted for."""
    number = whole_number(row, key)
    if number is None:
        return f"unidentified/{hashlib.sha256(ascii(row).encode()).hexdigest()[:12]}"
    return f"{ID_PREFIX}{number}"


def read_listing(row: Any, kernel_id: int, unit_fault: str | None) -> Listing:
    alias = whole_number(row, "collection_submission_id")
    listing = Listing(
        external_id_of(row, "id"),
        None if alias is None else f"{ID_PREFIX}{alias}",
        plain_gpu_type(text_in(row, "gpu_type") or "") or None,
        text_in(row, "evaluation_stack_version") or None,
        whole_number(row, "user_id"),
        text_in(row, "username"),
    )
    if not isinstance(row, dict):
        return listing._replace(reason="invalid", detail="the row is not an object")
    if row.get("is_disqualified") is True:
        cause = text_in(row, "disqualification_reason") or "no reason was given"
        return listing._replace(reason="disqualified", detail=cause)
    status, kind = row.get("status"), row.get("type", "kernel")
    if kind == "collection" and row.get("kernel_id") != kernel_id:
        detail = "a collection upload, whose figures are not this kernel's"
        return listing._replace(reason="invalid", detail=detail, yields_to_board=True)
    if status in PENDING_STATUSES:
        return listing._replace(reason="pending", detail=f"status {status}")
    if status in FAILED_STATUSES:
        return listing._replace(reason="failed", detail=f"status {status}")
    if status != "COMPLETED":
        detail = f"unknown status {status!r:.40}"
        return listing._replace(reason="invalid", detail=detail, drift=detail)
    if row.get("is_correct") is False:
        return listing._replace(reason="incorrect", detail="it did not pass every workload")
    try:
        if fault := unit_fault or foreign_unit(row):
            raise BadInput(fault)
        if row.get("kernel_id", kernel_id) != kernel_id:
            raise BadInput(f"kernel_id is {row['kernel_id']!r:.40}, not {kernel_id}")
        listing = listing._replace(result=validate(Submission, row))
    except BadInput as error:
        return listing._replace(reason="invalid", detail=str(error))
    mode = row.get("submission_mode")
    if mode == "private":
        detail = "its owner has not released it"
        return listing._replace(reason="private", detail=detail, yields_to_board=True)
    if mode not in (None, "release"):
        return listing._replace(drift=f"unknown submission_mode {mode!r:.40}")
    if kind not in ("kernel", "collection"):
        return listing._replace(drift=f"unknown type {kind!r:.40}")
    return listing

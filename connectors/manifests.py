"""Validate a spec and give it its content address."""

import hashlib
from collections.abc import Iterable
from typing import Any, Generic, TypeVar

import orjson
import rfc8785
from pydantic import ValidationError

from connectors import specs
from connectors.errors import BadInput
from connectors.parsing import adapter_of, explain
from connectors.rows import Row

API_VERSION = "kernelindex.dev/v1alpha1"

Spec = TypeVar("Spec")


class Manifest(Row, frozen=True):
    digest: str
    kind: str
    body: str
    """The canonical JSON that was hashed: the manifest without its metadata."""
    metadata: str


def digest_of_bytes(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


def digest_of(value: Any) -> str:
    return digest_of_bytes(rfc8785.dumps(value))


class Kind(Generic[Spec]):
    """Calling a kind with a spec and metadata makes a manifest."""

    def __init__(self, spec_type: type[Spec]) -> None:
        self.name = spec_type.__name__
        self._spec_type = spec_type

    def __call__(self, spec: Spec, metadata: specs.Metadata) -> Manifest:
        try:
            validator = adapter_of(self._spec_type).validator
            prepared = validator.validate_python(spec, strict=True, extra="forbid")
        except ValidationError as error:
            raise BadInput(f"not a valid {self.name}: {explain(error)}") from None
        if not (body := self.body_of_valid(prepared)).isascii():
            # RFC 8785 sorts keys by UTF-16 unit and orjson by code point.
            hashed: Any = {"apiVersion": API_VERSION, "kind": self.name, "spec": spec}
            body = rfc8785.dumps(hashed)
        return self._of_body(body, metadata)

    def of_valid(self, spec: Spec, metadata: specs.Metadata) -> Manifest:
        """Three times as fast, for a spec with fixed keys and values that were validated on
        reading. Its floats must have gone through `specs.canonical_number`."""
        return self._of_body(self.body_of_valid(spec), metadata)

    def body_of_valid(self, spec: object) -> bytes:
        hashed = {"apiVersion": API_VERSION, "kind": self.name, "spec": spec}
        return orjson.dumps(hashed, option=orjson.OPT_SORT_KEYS)

    def _of_body(self, body: bytes, metadata: specs.Metadata) -> Manifest:
        return Manifest(
            digest_of_bytes(body), self.name, body.decode(), orjson.dumps(metadata).decode()
        )


operation_spec = Kind(specs.OperationSpec)
workload_case = Kind(specs.WorkloadCase)
workload_suite = Kind(specs.WorkloadSuite)
implementation_revision = Kind(specs.ImplementationRevision)
benchmark_protocol = Kind(specs.BenchmarkProtocol)
execution_environment = Kind(specs.ExecutionEnvironment)
benchmark_run = Kind(specs.BenchmarkRun)


def comparison_key(
    operation: Manifest,
    workload: Manifest,
    protocol: Manifest,
    environment: Manifest,
    correctness: specs.Correctness,
    statistic: specs.Statistic = "mean",
) -> str:
    """Runs may be ranked against each other exactly when they share this key."""
    # It holds only text under ASCII keys, which orjson writes as RFC 8785 does, and far sooner.
    checked = orjson.dumps({"correctness": correctness}, option=orjson.OPT_SORT_KEYS)
    digests = (operation.digest, workload.digest, protocol.digest, environment.digest)
    return key_of(digests, digest_of_bytes(checked), f"latency:{statistic}:ns")


def key_of(digests: Iterable[str], correctness_digest: str, metric: str) -> str:
    """`comparison_key` from the digests of its four manifests, and for any metric."""
    named = dict(zip(("operation", "workload", "protocol", "environment"), digests, strict=True))
    parts = {"v": 1, **named, "correctness": correctness_digest, "metric": metric}
    return digest_of_bytes(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS))

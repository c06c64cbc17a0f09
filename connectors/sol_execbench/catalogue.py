"""The definitions that one kernel has had, and the filing of its results under them."""

from connectors.archive import Archive
from connectors.batch import Batch
from connectors.errors import BadInput
from connectors.journal import Capture
from connectors.parsing import foreign_unit
from connectors.sol_execbench.boards import data_in
from connectors.sol_execbench.definition import Definition, definition_in
from connectors.sol_execbench.drift import report_unknown_keys
from connectors.sol_execbench.rows import SolEntry
from connectors.sol_execbench.run_manifests import Contest
from connectors.sol_execbench.states import KernelState

# Stored, and matched when the definition arrives, so it must never be reworded.
AWAITING_DEFINITION = "the kernel's definition could not be read"


class Catalogue:
    """It keeps the state's `definitions` and `unit_fault` up to date."""

    def __init__(
        self, capture: Capture, state: KernelState, archive: Archive, batch: Batch
    ) -> None:
        self._capture, self._state, self._batch = capture, state, batch
        self._contests: dict[tuple[str, str, str], Contest] = {}
        self.current = self._read_current(archive)
        earlier = [
            self.current
            if self.current and sha256 == self.current.raw_sha256
            else definition_in(archive.get(sha256), sha256)
            for sha256 in state.definitions
        ]
        self._by_workload: dict[str | None, Definition] = {d.workload.digest: d for d in earlier}
        self._definitions = earlier
        self.moves_results = False
        if current := self.current:
            alike = [d for d in earlier if d.workload.digest == current.workload.digest]
            if earlier and earlier[-1].does_same_work_as(current):
                alike.append(earlier[-1])
            for replaced in alike:
                self._by_workload[replaced.workload.digest] = current
                moved = replaced.workload.digest != current.workload.digest
                self.moves_results |= moved or replaced.name != current.name
            self._definitions = [*(d for d in earlier if d not in alike), current]

    def _read_current(self, archive: Archive) -> Definition | None:
        capture, batch = self._capture, self._batch
        part = capture.parts["kernel"]
        try:
            data = data_in(part, archive)
            if fault := foreign_unit(data):
                self._state.unit_fault = fault
                raise BadInput(fault)
            definition = definition_in(archive.get(str(part.sha256)), str(part.sha256))
            if definition.kernel["id"] != capture.facts["kernel_id"]:
                raise BadInput(f"the reply describes kernel {definition.kernel['id']}")
        except BadInput as error:
            kind = "fetch" if part.error else "unreadable"
            batch.fail(kind, capture.scope, f"{part.address}: {error}")
            return None
        self._state.unit_fault = None
        report_unknown_keys(batch, capture.scope, "kernel", [data])
        report_unknown_keys(batch, capture.scope, "workload", data["workloads"])
        for fault in definition.unusable_figures[:1]:
            batch.warn("bad_row", capture.scope, f"{part.address}, {fault}")
        return definition

    def describe(self) -> None:
        """Give the batch the kernel's definitions, and note in the state that it has them."""
        if self.current is None:
            return
        scope, facts = self._capture.scope, self._capture.facts
        operations = [
            each.operation_row(facts["kernel_id"], each is self.current, facts["submission_count"])
            for each in self._definitions
        ]
        self._batch.replace("operation_history", scope, operations)
        if self._state.definitions[-1:] != [self.current.raw_sha256]:
            workloads = [row for d in self._definitions for row in d.workload_rows()]
            arguments = [row for d in self._definitions for row in d.argument_rows()]
            self._batch.replace("workload_history", scope, workloads)
            self._batch.replace("argument_history", scope, arguments)
            self._batch.add_manifests([self.current.operation, self.current.workload])
        self._state.definitions = [each.raw_sha256 for each in self._definitions]

    def file(self, record: SolEntry) -> SolEntry:
        """Give a record with figures its manifests: under its own definition, or today's if new."""
        if record.run_digest is None and record.reason is not None:
            return record
        definition = self._by_workload.get(record.workload_digest, self.current)
        if definition is None:
            return record._replace(reason="pending", detail=AWAITING_DEFINITION)
        assert record.hardware is not None and record.stack is not None
        place = (definition.raw_sha256, record.hardware, record.stack)
        if place not in self._contests:
            self._contests[place] = Contest(definition, record.hardware, record.stack)
            self._batch.add_manifests(self._contests[place].manifests)
        return self._contests[place].file(record)

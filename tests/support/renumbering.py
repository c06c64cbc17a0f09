"""A leaderboard that can show its kernels under other ids, or not at all."""

import json
import re

from tests.support.upstreams import Site

KERNEL_ID = re.compile(r"(/kernels/|kernel_id=|/leaderboard/kernel/)(\d+)")


class RenumberingSite(Site):
    """Tests go on naming a kernel by the id that it was added with."""

    def __init__(self):
        super().__init__()
        self.shown_as = {}
        """By kernel, the ids that it is listed under, if not its own."""

    def ids_of(self, kernel_id):
        return self.shown_as.get(kernel_id, [kernel_id])

    def answer(self, request):
        if asked := KERNEL_ID.search(request.path):
            self._asked = int(asked[2])
            [own] = [number for number in self.kernels if self._asked in self.ids_of(number)]
            request.path = KERNEL_ID.sub(rf"\g<1>{own}", request.path)
        super().answer(request)

    def data_at(self, target):
        data = super().data_at(target)
        if target == "/kernels":
            rows = [row | {"id": n} for row in data["kernels"] for n in self.ids_of(row["id"])]
            return {"kernels": sorted(rows, key=lambda row: row["id"])}
        if target.startswith("/kernels/"):
            return data | {"id": self._asked}
        if KERNEL_ID.search(target):
            text = re.sub(r'"kernel_id": \d+', f'"kernel_id": {self._asked}', json.dumps(data))
            return json.loads(text)
        return data

from typing import Any

from connectors import http
from connectors.sol_execbench.replies import data_of


class Client(http.Client):
    def read(self, body: bytes) -> Any:
        return data_of(body)

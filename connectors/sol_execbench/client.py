from typing import Any

from connectors import http
from connectors.sol_execbench.replies import data_of

# Released under this module's name.
USER_AGENT, Patience, Reply = http.USER_AGENT, http.Patience, http.Reply


class Client(http.Client):
    def read(self, body: bytes) -> Any:
        return data_of(body)

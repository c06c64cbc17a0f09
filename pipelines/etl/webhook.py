import logging

import requests

log = logging.getLogger("kernelrank")


def report_failure(url: str, run_id: str, causes: list[str]) -> None:
    """Post the causes as JSON. `text` is what chat services show, so it holds no upstream text."""
    text = f"kernelrank: run {run_id[:8]} failed. `kernelrank status` tells why."
    try:
        body = {"text": text, "run_id": run_id, "failures": causes}
        requests.post(url, json=body, timeout=20).raise_for_status()
    except requests.RequestException as error:
        # Not the error's own text, which holds the URL and so perhaps a secret.
        log.warning("the webhook could not be told: %s", type(error).__name__)

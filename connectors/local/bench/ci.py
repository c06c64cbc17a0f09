"""What GitHub Actions and GitLab CI say of the job that is running. Each answer is a reason."""

from contextlib import suppress
from os import environ
from pathlib import Path

import orjson


def pull_request() -> str | None:
    event = environ.get("GITHUB_EVENT_NAME", "")
    if event.startswith("pull_request") or event == "merge_group":
        return f"GITHUB_EVENT_NAME is {event}"
    return "CI_MERGE_REQUEST_IID is set" if environ.get("CI_MERGE_REQUEST_IID") else None


def other_branch(main_branch: str | None) -> str | None:
    """CI fetches only the branch that was pushed, so its checkout cannot show this."""
    branch, main = environ.get("CI_COMMIT_BRANCH"), environ.get("CI_DEFAULT_BRANCH")
    if environ.get("GITHUB_REF_TYPE") == "branch":
        branch = environ.get("GITHUB_REF_NAME")
        with suppress(OSError, LookupError, TypeError, ValueError):
            event = orjson.loads(Path(environ["GITHUB_EVENT_PATH"]).read_bytes())
            main = event["repository"]["default_branch"]
    main = main_branch or main
    is_other = branch and main and branch != main
    return f"the job is for the branch {branch}, not {main}" if is_other else None

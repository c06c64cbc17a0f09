import os
import subprocess
import sys

from warehouse import schema


def test_another_process_finds_the_declarations_unchanged():
    """Or each command would take seconds to declare the views anew."""
    command = [sys.executable, "-c", "from warehouse import schema; print(schema.digest())"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "1"}, text=True)
    assert printed.strip() == schema.digest()

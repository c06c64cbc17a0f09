import re

import pytest

from pipelines.etl.folder import DataFolder
from pipelines.orchestration.instance import CONFIG, open_instance


@pytest.mark.parametrize(("edit", "launcher"), [("", "Launcher"), ("#", "DefaultRunLauncher")])
def test_an_earlier_release_s_configuration_is_renewed_unless_edited(tmp_path, edit, launcher):
    folder = DataFolder(tmp_path)
    folder.dagster_home.mkdir()
    earlier = re.sub(r"(?s)# So that Terminate.*?\n\n", "", CONFIG.read_text())
    (folder.dagster_home / "dagster.yaml").write_text(earlier + edit)
    with open_instance(folder) as instance:
        assert type(instance.run_launcher).__name__ == launcher

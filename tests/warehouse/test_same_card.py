import duckdb
import pytest

from warehouse import schema


@pytest.mark.parametrize(
    ("a", "b", "is_same"),
    [
        ("NVIDIA B200", "b200", True),
        ("NVIDIA_GeForce_RTX_4090", "RTX4090", True),
        ("NVIDIA H100 80GB HBM3", "nvidia\u00a0h100\u00a080gb  hbm3", True),
        ("NVIDIA H100 PCIe", "NVIDIA H100 80GB HBM3", False),
        ("NVIDIA A10", "NVIDIA A10G", False),
        ("NVIDIA A100-SXM4-40GB", "NVIDIA A100-SXM4-80GB", False),
        ("NVIDIA H200", "NVIDIA H200 NVL", False),
        ("NVIDIA H100 80GB HBM3", "NVIDIA H100 80GB HBM3 MIG 1g.10gb", False),
        ("NVIDIA GeForce RTX 4090", "NVIDIA GeForce RTX 4090 Laptop GPU", False),
        ("RTX 4070 Ti", "RTX 4070 Ti SUPER", False),
        ("AMD Radeon RX 7600", "AMD Radeon RX 7600 XT", False),
        ("NVIDIA H20", "NVIDIA H20-3e", False),
        ("A100 SXM 80GB", "NVIDIA A100-SXM4-80GB", True),
        ("Tesla V100-SXM2-32GB", "Tesla V100-SXM3-32GB", False),
        ("H100 SXM5", "NVIDIA H100 80GB HBM3", None),
        ("H100 SXM", "NVIDIA H100 80GB HBM3", None),
        ("H100", "NVIDIA H100 PCIe", None),
        ("AMD GPU", "AMD Instinct MI300X", None),
        ("AMD GPU", "NVIDIA H100 PCIe", False),
        ("unknown", "unknown", None),
        (None, "NVIDIA L4", None),
    ],
)
def test_two_names_of_cards(a, b, is_same):
    with duckdb.connect() as connection:
        connection.execute("CREATE SCHEMA internal; USE internal")
        schema.declare_views(connection, ["same_card"])
        found = connection.execute("SELECT same_card($1, $2), same_card($2, $1)", [a, b]).fetchone()
    assert found == (is_same, is_same)

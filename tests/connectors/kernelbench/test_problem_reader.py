import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.errors import BadInput
from connectors.kernelbench.family import family_of
from connectors.kernelbench.problem import MAX_PROBLEM_BYTES, read_problem


def read(constants, body, init="[]"):
    lines = body.replace("\n", "\n    ")
    source = (
        f"{constants}\ndef get_inputs():\n    {lines}\ndef get_init_inputs():\n    return {init}"
    )
    return read_problem(source.encode())


def test_axes_are_bare_module_level_names():
    problem = read("N = 4\nM = N * 2\nrest = (M, 3)", "A = torch.rand(N, N + 1, *rest)\nreturn [A]")
    assert problem.inputs == [("a", ["n", 5, "m", 3], [4, 5, 8, 3], "fp32")]
    assert problem.axes == {"n": 4, "m": 8}


@pytest.mark.parametrize(
    "constants",
    ["a = b = 6", "a, b = 6, 6", "a = 1; b = 6; a = 6", "a: int = 3\na *= 2\nb = 2 ** 3 - 2"],
)
def test_forms_of_assignment(constants):
    assert read(constants, "return [torch.randn((a, b))]").inputs[0].shape == [6, 6]


def test_empty_shape_uses_up_a_number_and_wrapped_calls_have_no_name():
    body = "s = torch.rand(())\nu = torch.triu(torch.rand(2, 2))\nv = torch.rand(2) * s\nw = 3.5"
    assert [each.name for each in read("", body).inputs] == ["input_2", "v"]


def test_shape_of_another_input_keeps_its_axes():
    problem = read("n = 5", "x = torch.rand(n, 2)\nm = torch.randint(0, 2, x.shape).bool()")
    assert problem.inputs[1] == ("m", ["n", 2], [5, 2], "bool")


@pytest.mark.parametrize(
    ("call", "dtype"),
    [
        ("torch.randint(9, (2,))", "int64"),
        ("torch.randint(0, 9, size=(2,), dtype=torch.int32)", "int32"),
        ("torch.rand(2, dtype=torch.half, device='cuda')", "fp16"),
        ("torch.rand(2, dtype=torch.float16).float().softmax(0).bfloat16()", "bf16"),
        ("torch.rand(2).to('cuda', torch.float8_e4m3fn)", "fp8_e4m3"),
    ],
)
def test_types(call, dtype):
    assert read("", f"return [{call}]").inputs[0].dtype == dtype


def test_scalars_are_named_numbers_that_are_no_axis():
    constants = "n = 2\nStride = 3\neps = 1e-5\nbias = True\nsize = (1, 2)"
    problem = read(constants, "return [torch.rand(n)]", "[n, Stride, eps, bias, size, 7]")
    assert problem.scalars == {"stride": 3, "eps": 1e-5}


def test_constants_that_no_shape_needs_may_be_anything():
    problem = read("config = load('x')\nn = 2", "return [torch.randint(0, config.size, (n,))]")
    assert problem.inputs[0].shape == [2]


@pytest.mark.parametrize(
    "constants",
    [
        "n = 9 ** 9 ** 9 ** 9",
        "n = 1 << 10 ** 12",
        "n = ((1,) * 10 ** 12)[0]",
        "n = 1 // 0",
        "n = -1",
        "n = 2.5",
        "n = size()",
        "n = 4\nif wide:\n    n = 8",
        "n = 2\nwhile True:\n    n += 1",
        "s = [1]\ns.insert(0, 5)\nn = s[0]",
        "n = 2\n" + "n = n * n\n" * 200,
        "t = (1, 1)\n" + "t = (*t, *t)\n" * 200 + "n = t[0]",
        "t = (1, 1)\n" + "t = (t, t)\n" * 200 + "n = t",
        "n = " + "(" * 5000 + "1" + ")" * 5000,
        "n = " + "1 + " * 50000 + "1",
        "n = 1\n#" + "x" * MAX_PROBLEM_BYTES,
        "n = \0",
    ],
    ids=lambda constants: ascii(constants[:24]),
)
def test_what_cannot_be_known_cheaply_is_refused(constants):
    with pytest.raises(BadInput):
        read(constants, "return [torch.rand(n)]")


def test_inputs_made_in_a_loop_are_refused():
    with pytest.raises(BadInput, match="number of inputs"):
        read("", "return [torch.rand(2) for _ in range(3)]")


def test_code_is_never_run(tmp_path):
    witness = tmp_path / "ran"
    problem = read(f"open({str(witness)!r}, 'w').close()\nn = 2", "return [torch.rand(n)]")
    assert problem.axes == {"n": 2}
    assert not witness.exists()


arithmetic = st.recursive(
    st.integers(1, 50).map(lambda n: (str(n), n)),
    lambda inner: st.one_of(
        st.tuples(inner, inner).map(lambda p: (f"({p[0][0]} + {p[1][0]})", p[0][1] + p[1][1])),
        st.tuples(inner, inner).map(lambda p: (f"({p[0][0]} * {p[1][0]})", p[0][1] * p[1][1])),
        inner.map(lambda p: (f"({p[0]} // 3)", p[1] // 3)),
    ),
    max_leaves=8,
)


@given(arithmetic)
def test_arithmetic(expression):
    text, value = expression
    assert read(f"n = {text}", "return [torch.rand(n)]").axes == {"n": value}


@pytest.mark.parametrize(
    ("level", "stem", "family"),
    [
        ("level3", "1_Attention", "model"),
        ("level2", "7_Scale_LayerNorm_Matmul", "layernorm"),
        ("level1", "38_L1Norm_", "normalization"),
        ("level2", "28_BMM_Sum", "gemm"),
        ("level1", "42_Max_Pooling_2D", "reduction"),
        ("level1", "98_KLDivLoss", "kl-divergence"),
        ("level1", "9_Summit", "other"),
    ],
)
def test_families(level, stem, family):
    assert family_of(level, stem) == family

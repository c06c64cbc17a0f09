import pytest
from git import Git
from hypothesis import given
from hypothesis import strategies as st

from connectors.conventions import dtype_name
from connectors.errors import BadInput
from connectors.kernelbench.family import manifest_family
from connectors.kernelbench.problem import MAX_PROBLEM_BYTES, read_problem
from tests.support.reference import kernelbench_clone, reference_lines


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
    ],
    ids=lambda constants: ascii(constants[:24]),
)
def test_what_cannot_be_known_cheaply_is_left_unread(constants):
    problem = read(constants, "return [torch.rand(n)]")
    assert (problem.inputs, problem.has_unread_inputs) == ([], True)


@pytest.mark.parametrize(
    "constants",
    [
        "n = " + "(" * 5000 + "1" + ")" * 5000,
        "n = " + "1 + " * 50000 + "1",
        "n = 1\n#" + "x" * MAX_PROBLEM_BYTES,
        "n = \0",
    ],
    ids=lambda constants: ascii(constants[:24]),
)
def test_what_cannot_be_parsed_cheaply_is_refused(constants):
    with pytest.raises(BadInput):
        read(constants, "return [torch.rand(n)]")


def test_inputs_made_in_a_loop_are_left_unread():
    problem = read("", "return [torch.rand(2) for _ in range(3)]")
    assert (problem.inputs, problem.has_unread_inputs) == ([], True)


def returned(problem):
    return " ".join(f"{each.dtype}{each.shape}" for each in problem.returned)


@pytest.mark.parametrize(
    ("body", "tensors"),
    [
        ("return [torch.ones(n, 2), torch.zeros((n,), dtype=HALF)]", "fp32[4, 2] fp16[4]"),
        ("return [torch.full((n,), 7), torch.full([1], fill_value=True)]", "int64[4] bool[1]"),
        ("return [torch.arange(n), torch.arange(1, 10, n)]", "int64[4] int64[3]"),
        ("return [torch.tensor([[1, 2.5]]), torch.tensor(3)]", "fp32[1, 2] int64[]"),
        ("x = torch.rand(n).half()\nreturn [torch.ones_like(x), 3.5, None]", "fp16[4]"),
        ("d = Normal(0, 1)\nreturn [d.sample(torch.Size([n, n]))]", "fp32[4, 4]"),
        ("a, b = torch.rand(1), torch.rand(n)\nboth = [b, a]\nreturn both", "fp32[4] fp32[1]"),
        (
            "x = torch.rand(n, 2)\nx = x.T.to('cuda', HALF)\nreturn [x, x > 0]",
            "fp16[2, 4] bool[2, 4]",
        ),
        (
            "x = torch.randint(9, (n, 1))\nreturn [x * 2, x / 2, x + x.T]",
            "int64[4, 1] fp32[4, 1] int64[4, 4]",
        ),
        ("x = torch.rand(n)\nx = torch.rand(2)\nreturn [x, torch.rand(1).item()]", "fp32[2]"),
        ("x = torch.empty(n)\nx.uniform_()\nx[0] = 1\nreturn [x.to(device)]", "fp32[4]"),
        ("x = torch.rand(n)\ny = x\ny[0] = 1\ny += 2\nreturn [x, y]", "fp32[4] fp32[4]"),
        (
            "x = torch.rand(n)\nm = torch.rand(2, 1)\n"
            "return [x.masked_fill(m > 0, float('-inf')), x.clamp(min=m), torch.normal(x, m)]",
            "fp32[2, 4] fp32[2, 4] fp32[2, 4]",
        ),
        ("x = torch.rand(n)\nk, x = x.shape[0], torch.rand(2)\nreturn [torch.rand(k)]", "fp32[4]"),
    ],
)
def test_what_is_returned(body, tensors):
    problem = read("n = 4\nHALF = torch.half", body)
    assert (returned(problem), problem.has_unread_inputs) == (tensors, False)


@pytest.mark.parametrize(
    "statement",
    [
        "y = load()",
        "y = x.sum(0)",
        "y = x @ x.T",
        "y = x[:1]",
        "y = x.clamp(min=load())",
        "y = x.softmax(0, torch.float64)",
        "y = x is None",
        "y = x.to(kind)",
        "y = x + torch.arange(3)",
        "y = torch.rand(size())",
        "y = torch.rand(2)\ny.unsqueeze_(0)",
        "y = torch.rand(2)\nif wide:\n    y = y.repeat(2)",
        "y = [torch.rand(2) for _ in range(3)]",
        "y = Normal(x, 1).sample((2,))",
        "y = torch.tensor([[1], [2, 3]])",
    ],
)
def test_what_only_running_would_tell_is_not_guessed(statement):
    problem = read("", f"x = torch.rand(2, 3)\n{statement}\nreturn [x, y]")
    assert (returned(problem), problem.has_unread_inputs) == ("fp32[2, 3]", True)


@pytest.mark.parametrize(
    "change",
    [
        "y = x\ny.unsqueeze_(0)",
        "y = x.contiguous()\ny.t_()",
        "y = x.unsqueeze_(0)",
        "x.unsqueeze_(0).uniform_()",
        "both = [x]\nboth[0].t_()",
        "for y in (x,):\n    y.t_()",
        "y = x\ny.data = torch.rand(5)",
        "torch.cat([x, x], out=x)",
        "y = (x := torch.rand(5))",
        "grow(x)",
        "other = size\nother.append(4)\nx = torch.rand(size)",
        "other = size\nother += [4]\nx = torch.rand(size)",
        "same[0] = 9\nx = torch.rand(size)",
        "last = size.pop()\nx = torch.rand(size)",
        "del size[0]\nx = torch.rand(size)",
    ],
)
def test_a_change_in_place_reaches_every_name(change):
    constants = "size = [2, 3]\nsame = size\ndef grow(t):\n    t.unsqueeze_(0)"
    body = f"x = torch.rand(size)\nz = torch.rand(7)\n{change}\nreturn [x, z]"
    problem = read(constants, body)
    assert (returned(problem), problem.has_unread_inputs) == ("fp32[7]", True)


def test_every_real_version_returns_what_pytorch_makes():
    git = Git(kernelbench_clone())
    for line in reference_lines("kernelbench/shapes.jsonl"):
        problem = read_problem(git.get_object_data(line["blob_sha"])[3])
        expected = [f"{dtype_name(i['dtype'])}{i['shape']}" for i in line["inputs"] if "shape" in i]
        assert (returned(problem), problem.has_unread_inputs) == (" ".join(expected), False)


def test_the_sampled_input_of_pull_request_118():
    git, ref = Git(kernelbench_clone()), "refs/pull/118/head"
    if not git.for_each_ref(ref):
        pytest.skip(f"the clone has no {ref}")
    problem = read_problem(git.get_object_data(f"{ref}:KernelBench/level1/100_HingeLoss.py")[3])
    assert returned(problem) == "fp32[32768, 32768] fp32[32768]"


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
    assert manifest_family(level, stem) == family

import pytest


@pytest.mark.parametrize(
    ("command", "code", "cause"),
    [
        ("matrix", 2, "give ell"),
        ("matrix --ell 0", 2, "at least 1"),
        ("matrix --ell 2.5", 2, "whole number"),
        ("matrix --ell 3 --nodes 2,6,4/2", 2, "node 2 is repeated"),
        ("matrix --ell 3 --nodes 2,6", 2, "number of nodes is 2"),
        ("matrix --nodes 0,1", 2, "a node is 0"),
        ("matrix --nodes 1,,3", 2, "node 2 must be a number"),
        ("matrix --ell 1e5000", 3, "limited to 400"),
        ("matrix --ell 224 --inverse", 3, "inverting M is limited"),
        ("matrix --nodes 1,2,3,4,5,6,7,8,9,1e9000", 3, "solving M is limited"),
        pytest.param(
            f"matrix --inverse --nodes {','.join(str(pow(3, j, 10**12 + 39)) for j in range(100))}",
            3,
            "common denominator",
            id="unrelated nodes",
        ),
        ("zeta --p 9 --ell 2", 2, "9 is not"),
        ("zeta --p 1 --ell 2", 2, "prime"),
        ("zeta --p=-7 --ell 2", 2, "prime"),
        ("zeta --p 1000 --ell 2", 2, "prime"),
        ("zeta --p 7 --ell 0", 2, "ell must be at least 1"),
        ("zeta --p 7 --ell 3 --z 0", 2, "between 1 and p"),
        ("zeta --p 7 --ell 3 --z 8", 2, "between 1 and p"),
        ("zeta --p 257 --ell 2", 3, "limited"),
        ("zeta --p 37 --ell 6", 3, "limited"),
        ("zeta --p 2 --ell 1e5000", 3, "limited"),
        ("zeta --p 1e5000 --ell 2", 3, "limited"),
        ("gap --ell 2 --k 10 --m 3", 2, "3 does not divide 10"),
        ("gap --ell 2 --k 10 --m 0", 2, "m must be at least 1"),
        ("gap --ell 2 --k 0", 2, "k must be at least 1"),
        ("gap --nodes 1/2,2 --k 4 --m 2", 2, "t ≥ 1"),
        ("gap --nodes 2,2 --k 4 --m 2", 2, "repeated"),
        ("gap --ell 2 --k 1e12 --m 2", 3, "limited"),
        ("gap --ell 400", 3, "limited"),
        ("gap --ell 2 --k 1e5000", 3, "closed form is limited"),
        ("tightness --k 1 --alpha 1 --gamma 1", 2, "k must be at least 2"),
        ("tightness --k 0", 2, "k must be at least 2"),
        ("tightness --alpha 1.01", 2, "alpha must be between"),
        ("tightness --gamma 0", 2, "gamma must be above 0"),
        ("tightness --gamma half", 2, "gamma must be a number"),
        ("tightness --k 1e9 --alpha 1 --gamma 1", 3, "limited"),
        ("tightness --k 1000 --alpha 1e-900 --gamma 1", 3, "limited"),
    ],
)
def test_one_line_names_the_cause(cli, command, code, cause):
    run = cli(*command.split())
    assert (run.code, run.out, run.err.count("\n")) == (code, "", 1)
    assert cause in run.err

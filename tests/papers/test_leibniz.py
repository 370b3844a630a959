"""The library's Leibniz formula is the determinant, as FLINT computes it."""

from flint import fmpz_mat
from hypothesis import given
from hypothesis import strategies as st

from verify.claimfiles.loading import ClaimFile
from verify.kernel.evaluate import Evaluator

SIZE = 5
ROWS = st.lists(st.lists(st.integers(-9, 9), min_size=SIZE, max_size=SIZE), min_size=SIZE, max_size=SIZE)


@given(ROWS, st.lists(st.integers(0, SIZE - 1), unique=True, max_size=4))
def test_principal_minors_agree_with_flint(rows, indices):
    expected = fmpz_mat([[rows[i][j] for j in indices] for i in indices]).det()
    shifted = {i - 2 for i in indices} or "set()"  # negative indices are indices too
    text = (
        "from library.determinants import *\n@claim\ndef agrees():\n"
        f"    show(determinant(lambda i, j: {rows}[i + 2][j + 2], {shifted}) == {expected})\n"
    )
    assert Evaluator()(ClaimFile(text, "test").entries["agrees"].claim.body)

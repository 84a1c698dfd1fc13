import pytest

from tfrepro.locking.old_metadata import mended


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("numpy (<2,>=1.9)", "numpy<2,>=1.9"),
        ("pytz (>=2011k)", "pytz>=2011"),
        ("pytz (<2011k)", "pytz"),
        ("torch[cpu] (>=1.8.*) ; extra == 'all'", 'torch[cpu]>=1.8; extra == "all"'),
        ("py ; implementation_name === 'pypy'", 'py; implementation_name == "pypy"'),
        ("pytz (>dev)", "pytz"),
    ],
)
def test_what_is_valid_is_kept(line, meaning):
    assert str(mended(line)) == meaning

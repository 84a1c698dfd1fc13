from hypothesis import given
from hypothesis import strategies as st

from tfrepro.companions.search import newest_that_works

RUNS = st.lists(st.tuples(st.booleans(), st.integers(1, 30)), max_size=5)


def history(runs):
    """Each run of failing releases has an error of its own."""
    return [None if works else at for at, (works, length) in enumerate(runs) for _ in range(length)]


@given(RUNS, st.sets(st.integers(0, 150), max_size=2))
def test_it_finds_what_trying_every_release_would(runs, likely):
    failures, tried = history(runs), []

    def failure(release):
        tried.append(release)
        return failures[release]

    found = newest_that_works(range(len(failures)), failure, likely)
    assert found == next((at for at, each in enumerate(failures) if each is None), None)
    assert len(tried) == len(set(tried))


def test_a_neighbours_answer_is_checked_in_three_tries():
    failures, tried = history([(False, 40), (True, 60)]), []
    assert newest_that_works(range(100), lambda at: tried.append(at) or failures[at], [40]) == 40
    assert tried == [0, 40, 39]

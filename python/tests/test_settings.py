"""Settings go by their keywords, in advice and in help."""

import pytest

import peglab


def test_advice_names_a_keyword(triangle: peglab.Problem) -> None:
    with pytest.raises(ValueError, match="ask for some with `games=`"):
        peglab.tune(triangle, terms=1, games=0)


def test_advice_on_memory_names_the_function_that_sets_it() -> None:
    peglab.configure(memory=2**20)
    try:
        with pytest.raises(MemoryError, match="`memory=` in `peglab.configure`"):
            peglab.odds(peglab.Problem("english"), "random")
    finally:
        peglab.configure()

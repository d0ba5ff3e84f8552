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


def test_help_lists_the_declared_settings() -> None:
    assert "    trials: The most rules to score" in str(peglab.tune.__doc__)
    assert "    walks: Walks for each row" in str(peglab.estimate.__doc__)
    assert "    games: " in str(peglab.run.__doc__)


def test_a_misspelt_keyword_is_refused_with_the_right_one(triangle: peglab.Problem) -> None:
    with pytest.raises(ValueError, match="`trials`"):
        peglab.tune(triangle, terms=1, trails=5)

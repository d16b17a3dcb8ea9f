from oddsmith.files.scalars import typed


def test_text_becomes_the_value_that_it_spells():
    given_as_text = {"a": ["1e3", "2", "true", "null", "piece-wise", "2020-01-01"]}
    assert typed(given_as_text) == {"a": [1000.0, 2, True, None, "piece-wise", "2020-01-01"]}

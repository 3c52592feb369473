from battleship.text.charts import draw_chart


def test_a_short_series_is_stretched():
    assert draw_chart([0, 2, -2], 13, 3) == ["  2.0 |  oo", "  0.0 |oo", " -2.0 |    oo"]


def test_a_long_series_shows_the_last_value_in_each_column():
    assert draw_chart([1, 0, 0, 1], 9, 2) == ["  1.0 | o", "  0.0 |o"]

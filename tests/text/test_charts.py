from battleship.text.charts import column_of, draw_chart


def test_a_short_series_is_stretched_and_lines_that_meet_are_a_star():
    assert draw_chart({"1": [0, 2, 2], "2": [0, 1, -2]}, 13, 5) == [
        "  2.0 |  1111",
        "  1.0 |  22",
        "  0.0 |**",
        " -1.0 |",
        " -2.0 |    22",
    ]
    assert [column_of(index, 3, 13) for index in range(3)] == [7, 9, 11]


def test_a_long_series_shows_the_last_value_in_each_column():
    assert draw_chart({"o": [1, 0, 0, 1]}, 9, 2) == ["  1.0 | o", "  0.0 |o"]

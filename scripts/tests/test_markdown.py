import pytest

from scripts import markdown

PAGE = "<!-- begin a -->\n{}<!-- end a -->\ntext\n<!-- begin a-b -->\n{}<!-- end a-b -->\n"


def test_a_table_aligns_numbers_and_keeps_a_bar_in_its_cell():
    table = markdown.table(["op", "n"], [["a | b", 7]], numbers=[1])
    assert table == "| op | n |\n| --- | ---: |\n| a \\| b | 7 |\n"


def test_a_page_keeps_its_other_text():
    filled = markdown.fill(markdown.fill(PAGE.format("", "old\n"), "a", "\\1\n"), "a-b", "two\n")
    assert filled == PAGE.format("\\1\n", "two\n")


def test_a_missing_place_is_an_error():
    with pytest.raises(ValueError, match="no place for c"):
        markdown.fill(PAGE, "c", "")

from pathlib import Path

import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map, is_valid
from hypothesis import given
from hypothesis import strategies as st

from tui_lake import Config, InputError
from tui_lake.worlds.catalogue import asked_of_world
from tui_lake.worlds.lake_maps import lake_rows, random_lake, with_path
from tui_lake.worlds.map_text import parse_map

ROWS = ("FSF", "HFH", "GFG")


def rows_of(lake):
    return lake_rows(asked_of_world(Config(map=lake)))


@pytest.mark.parametrize(
    "text",
    [
        "FSF\nHFH\nGFG",
        "My lake\r\n\r\nf s f \r\nh f h\r\n\r\ng f g\r\n",
        "F,S,F\nH,F,H\nGFG\n,,\n",
        "Big fish;;\nF;S;F\nH;F;H\nG;F;G\nDrawn in class",
        'desc = [\n  "FSF",  # top\n  "HFH",\n  "GFG",\n]',
        "['FSF', 'HFH', 'GFG']",
        '[["F","S","F"],["H","F","H"],["G","F","G"]]',
        "F\tS\tF\nH\tF\tH\nG\tF\tG",
        "FSF,HFH,GFG",
        "My lake\nFSF HFH GFG",
        "fsf/hfh/gfg",
        "F S F / H F H / G F G",
        "F,S,F;H,F,H;G,F,G",
        "F S F, H F H, G F G",
        "F/S/F\nH/F/H\nG/F/G",
        '{"desc": ["FSF", "HFH", "GFG"]}',
        "map = FSF/HFH/GFG",
        "g = ['FSF', 'HFH', 'GFG']",
        "##########\n# My lake\n#\nFSF # the top\n# FFF\nHFH#middle\nGFG # fish\n## The end ##",
        "F S F # top\nH F H #middle\n# size = 3\nG F G",
        "Lake\n====\nFSF\nHFH\nGFG\nS = start, G = goal",
    ],
)
def test_a_map_reads_the_same_however_it_was_written(text):
    Path("lake.txt").write_text("\ufeff" + text)
    assert rows_of("lake.txt") == ROWS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SFF\nFH\nFFG", "row 2 has 2 tiles, the others 3"),
        ("SFF\nF0F\nFFG", "0 at row 2, column 2"),
        ("SFX\nFFF\nFFG", "X at row 1, column 3"),
        ("SFF\nFFF", "no G"),
        ("FFF\nFFG", "no S"),
        ("", "no map"),
        ("SG" * 40_000, "the limit is 65,536"),
    ],
    ids=range(7),
)
def test_a_bad_map_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_map(text)


@pytest.mark.parametrize(
    "line",
    [
        *(
            "HFFF  (bottom)",
            "HFFF = bottom",
            "hfxf = bottom",
            "HFFF: (bottom)",
            "HFFF - the bottom row",
            "H F F F  the bottom row",
        ),
        *(
            "HF00F",
            "HOOO",
            "0000",
            "HF",
            "HFFFFFFF",
            "row 4: HFFF",
            "row 4: H F F F",
            "hfxf",
        ),
        *("#####", "#FXF", "#FFFF", "HFFF#"),
    ],
)
@pytest.mark.parametrize("at", [0, 1, 3])
def test_a_line_that_could_be_a_row_is_never_dropped(line, at):
    lines = ["SFFF", "FHFH", "FFFG"]
    lines.insert(at, line)
    with pytest.raises(InputError, match=f"line {at + 2}:"):
        parse_map("\n".join(["A title", *lines]))


@pytest.mark.parametrize(
    ("line", "row"),
    [
        *(("HFF#", "HFF#"), ("....", "FFFF"), ("###F", "###F"), ("####", "####")),
        *(("# # # F", "###F"), ("#FFF # a wall", "#FFF"), ("WWWW", "####")),
    ],
)
@pytest.mark.parametrize("at", [0, 1, 3])
def test_a_line_of_walls_or_dots_is_a_row(line, row, at):
    rows = ["SFFF", "FHFH", "FFFG"]
    assert parse_map("\n".join(["A title", *rows[:at], line, *rows[at:]])) == (
        *rows[:at],
        row,
        *rows[at:],
    )


@pytest.mark.parametrize(
    "text",
    [
        "#####\n#S.G#\n#.#W#\n#####",
        "# A maze\n#####  # top\n#S.G#\n# then\n#.#W# # walls\n#####\n# The end",
        "# # # # #\n# S . G # # top\n# . # W #\n# # # # #",
        'maze = [\n"#####",  # top\n"#S.G#",\n"#.#W#",\n"#####"]',
        "#####/#S.G#/#.#W#/#####",
        "#####, #S.G#, #.#W#, #####  # a maze",
    ],
)
def test_walls_are_told_from_comments(text):
    assert parse_map(text) == ("#####", "#SFG#", "#F###", "#####")


@pytest.mark.parametrize("typed", ["fsf/hfh/gfg", "FSF,HFH,GFG", "FSF HFH GFG", "FSF/HFH/GFG/"])
def test_rows_can_be_typed_in_place_of_a_file(typed):
    assert rows_of(typed) == ROWS


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("FFFG/FXFH", "X at row 2, column 2"),
        ("sff,fg", "row 2 has 2 tiles"),
        ("sf" * 300, "no G"),
        ("maps/fish.txt", "No such file"),
        ("~nobody-at-all/lake", "No such file"),
    ],
    ids=range(5),
)
def test_typed_rows_are_told_from_a_missing_file(typed, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(typed)


def test_a_file_wins_over_rows_of_the_same_spelling():
    Path("sfg").write_text("SHG")
    assert rows_of("sfg") == ("SHG",)


@given(st.text("SFHGsfx ,;/.\n\"'[]=#", max_size=40))
def test_any_text_is_a_playable_map_or_a_refusal(text):
    try:
        rows = parse_map(text)
    except InputError:
        return
    assert len(set(map(len, rows))) == 1
    assert {"S", "G"} <= set("".join(rows)) <= set("SFHG#")


def test_a_random_lake_is_gymnasiums_own_for_that_seed():
    assert list(random_lake(9, 9, 0.2, 5)) == generate_random_map(9, p=0.8, seed=5)


@given(st.integers(2, 12), st.floats(0, 1), st.integers(0, 99))
def test_a_random_lake_always_has_a_path(size, density, seed):
    assert is_valid([list(row) for row in random_lake(size, size, density, seed)], size)


@pytest.mark.parametrize("name", ["random:1", "random:257", "random:999999999", "random:x", "5x5"])
def test_impossible_sizes_are_refused(name):
    with pytest.raises(InputError):
        rows_of(name)


def test_a_path_is_opened_through_the_fewest_holes():
    assert with_path(("SHHG", "FFHF")) == ("SHHG", "FFFF")

from course.copy_number import ALPHABET, Carried, class_of, copy_in, is_copy_number, new_copy

MINE, FRIENDS = new_copy("K7Q2", 1), new_copy("K7Q2", 2)


def test_a_number_shows_its_class_and_any_one_mistyped_character():
    assert class_of(MINE) == "K7Q2" and is_copy_number(MINE)
    assert len({new_copy("K7Q2") for _ in range(50)}) == 50
    slips = {MINE[:at] + other + MINE[at + 1 :] for at in range(16) for other in [*ALPHABET, ""]}
    assert list(filter(is_copy_number, slips)) == [MINE]


def test_cells_from_another_copy_are_outvoted_however_often_they_are_pasted():
    own = [f"Copy number `{MINE}`", f'course.check("a", points=2, copy="{MINE.lower()}")']
    pasted = [f'course.check("b", copy="{FRIENDS}")'] * 5
    mistyped = f'course.check("c", copy="{MINE[:-1]}")'
    assert copy_in([*pasted, *own, mistyped]) == Carried(MINE, (FRIENDS,), (MINE[:-1],))
    assert copy_in(["np.array(x, copy='no')", "Copy number 5"]) == Carried()

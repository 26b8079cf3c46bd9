"""Any cell works in a new kernel. `tests/test_restart.py` tries the same in a browser."""

import os
import re
import sys
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from jupyter_client.kernelspec import KernelSpecManager
from traitlets.config import Config

from course.assignments import RELEASE, find_assignment
from course.checking import latest
from course.checking.result import RECORD_MIME_TYPE
from course.student import cell_errors
from course.student.coming_back import catching_up, saved_cells
from course.student.coming_back.kernel_specs import CourseKernelSpecs
from course.student.coming_back.ledger import Ledger
from course.student.study import schedule
from course.student.work_folder.notebook_update import updated
from course.student.work_folder.progress_file import create_progress, read_progress
from course.support.markup import WIDGET_MIME_TYPE
from tests.notebooks import ASSIGNMENTS, SOURCE, code_cells, is_check, tags

NEURON = find_assignment("01-neuron")
RELU, DENSE, FORWARD = "relu-activation", "dense-layer", "forward-pass"
RIGHT_RELU = "def relu(z):\n    return np.maximum(z, 0)"
WRONG_RELU = "def relu(z):\n    return np.abs(z)"
INTERRUPT = "raise KeyboardInterrupt"
DRAWS_ONLY = re.compile(r"(?m)^(figures\.\w+\(\)|course\.(lab|feynman))")
XOR_DEMONSTRATION, READER_DEMONSTRATION = "a935af23", "2a4e45a9"


class Screen(DisplayPublisher):
    def publish(self, data, metadata=None, *, transient=None, update=False, **_):
        self.shown[(transient or {}).get("display_id", len(self.shown))] = data


class Student:
    """Module 1 with every answer right, in a shell that can be restarted."""

    def __init__(self, shell, folder, monkeypatch):
        self.shell, self.folder, self._monkeypatch = shell, folder, monkeypatch
        self.path = NEURON.notebook(folder)
        self.path.parent.mkdir()
        self.notebook = nbformat.read(NEURON.notebook(SOURCE), as_version=4)
        self.cells = {cell.id: cell for cell in self.notebook.cells}
        self._saves = 0
        create_progress(folder)
        monkeypatch.chdir(self.path.parent)
        self.save()
        self.restart()

    def save(self, answers={}):  # noqa: B006
        for exercise, source in answers.items():
            self.cells[f"{exercise}-answer"].source = source
        self.path.write_text(nbformat.v4.writes_json(self.notebook), encoding="utf-8")
        self._saves += 1
        os.utime(self.path, (self._saves, self._saves))

    def restart(self, loaded=True, named_by="__session__"):
        self.shell.user_ns.clear()
        self.shell.init_user_ns()
        self.shell.history_manager.reset()
        self.shell.init_events()
        self.shell.last_execution_result = None
        self.shell.user_ns.update({"__name__": "__main__", named_by: str(self.path)})
        for module, name in (latest, "_latest"), (cell_errors, "_failed"):
            self._monkeypatch.setattr(module, name, {})
        self._monkeypatch.setattr(catching_up, "_watching", None)
        if loaded:
            catching_up.watch(self.shell)

    def run(self, cell_id, source=None, sends_id=True):
        """Run a cell as it is saved, or with other text, and return the text that it displays."""
        source = source or self.cells[cell_id].source
        shown = self.shell.display_pub.shown = {}
        outcome = self.shell.run_cell(source, True, cell_id=cell_id if sends_id else None)
        self.error = outcome.error_before_exec or outcome.error_in_exec
        cards = [each[RECORD_MIME_TYPE] for each in shown.values() if RECORD_MIME_TYPE in each]
        self.status = cards[-1]["status"] if cards else None
        return "\n".join(each["text/plain"] for each in shown.values())

    def value(self, code):
        self.run("new", f"value = {code}")
        assert self.error is None
        return self.shell.user_ns["value"]

    def answer(self, exercise, source=None):
        self.run(f"{exercise}-answer", source)
        return self.run(exercise)

    @property
    def progress(self):
        saved = read_progress(self.folder)
        return saved.scores, saved.reviews


@pytest.fixture(scope="module")
def shell():
    config = Config()
    config.HistoryManager.hist_file = ":memory:"
    main = sys.modules["__main__"]
    yield InteractiveShell(config=config, display_pub_class=Screen)
    sys.modules["__main__"] = main


@pytest.fixture
def student(shell, tmp_path, monkeypatch):
    monkeypatch.setattr(InteractiveShell, "_instance", shell)
    return Student(shell, tmp_path, monkeypatch)


def test_every_cell_of_a_module_works_as_the_first_one_after_a_restart(student):
    # The others need only `course` or `figures`, and drawing is slow.
    cells = [cell for cell in code_cells(NEURON) if not DRAWS_ONLY.search(cell.source)]
    student.run("new", "from course.lessons.neuron import figures")
    for cell in cells:
        assert "Caught up" not in student.run(cell.id), "a run from the top needs no help"
    before = student.progress
    for cell in cells:
        student.restart()
        shown = student.run(cell.id)
        assert student.error is None and "waits for" not in shown, cell.source
        assert student.status == ("right" if is_check(cell) else None), shown
    assert student.progress == before


@pytest.mark.parametrize("assignment", ASSIGNMENTS, ids=lambda each: each.id)
def test_no_answer_waits_for_a_demonstration_and_every_lab_imports_the_course(assignment):
    ledger = Ledger({})
    ledger.cells = saved_cells.saved_cells({"__session__": assignment.notebook(SOURCE)}, "any")
    for cell in ledger.cells:
        assert not any(
            "course.lab(" in c.source for c in ledger.needs(cell.names.reads, cell.index)
        )
        if cell.kind == "answer":
            needs = ledger.needs(cell.names.binds, cell.index + 1)
            assert cell in needs
            replayed = [each.source for each in needs if each.kind == "demonstration"]
            assert all(source.startswith("SOURCE =") for source in replayed), cell.id
    labs = [cell for cell in code_cells(assignment, RELEASE) if "lab" in tags(cell)]
    assert labs and all(cell.source.startswith("import course\n") for cell in labs)


def test_a_check_restores_set_up_and_earlier_answers_but_no_demonstration(student, capsys):
    shown = student.run(FORWARD)
    assert student.status == "right" and "our versions" not in shown
    assert "Caught up: ran the set-up" in shown and "demonstration" not in shown
    assert {"np", "relu", "sigmoid"} <= student.shell.user_ns.keys()
    assert not {"table", "figures", "read_digits"} & student.shell.user_ns.keys()
    assert "Caught up" not in student.run(FORWARD)
    assert capsys.readouterr().out == ""


def test_a_hint_in_a_new_cell_waits_for_nothing(student):
    assert student.run("new", f'hint("{RELU}")').startswith("Hint 1")
    assert "np" not in student.shell.user_ns


def test_a_lab_gets_the_students_own_function(student):
    student.run("c5ba3b74")
    assert student.error is None
    assert student.shell.user_ns["pre_activation"](np.ones((1, 2)), np.array([3, 4]), 5) == [12]


def test_a_review_notebook_goes_back_to_its_assignments_folder(student, monkeypatch):
    monkeypatch.setattr(schedule, "_is_review", False)
    moving = f"import course\n\ncourse.reviewing({NEURON.id!r})"
    student.notebook.cells.insert(0, nbformat.v4.new_code_cell(moving))
    student.save()
    os.chdir(student.folder)
    student.run(RELU)
    assert student.status == "right" and student.path.parent.samefile(".")


def test_an_update_drops_only_the_widgets_that_have_no_still_copy():
    def shown(data):
        return nbformat.v4.new_output("display_data", data)

    widget, text = shown({WIDGET_MIME_TYPE: {"model_id": "gone"}}), shown({"text/plain": "mine"})
    still = shown({"text/html": '<div class="course-still">'})
    notebook = nbformat.read(NEURON.notebook(RELEASE), as_version=4)
    for outputs in [widget, text], [widget, still]:
        notebook.cells.append(nbformat.v4.new_code_cell("course.practice()", outputs=outputs))
    content, _ = updated(nbformat.writes(notebook).encode(), NEURON.notebook(RELEASE), "")
    kept = [cell.outputs for cell in nbformat.reads(content.decode(), 4).cells[-2:]]
    assert kept == [[text], [widget, still]]


def test_an_unsaved_answer_is_never_replaced_by_the_saved_one(student):
    student.save({RELU: WRONG_RELU})
    student.run("new", RIGHT_RELU)
    student.run(FORWARD)
    assert student.value("relu(-1)") == 0
    student.restart()
    student.answer(RELU, RIGHT_RELU)
    assert student.status == "right"


def test_an_older_saved_answer_costs_nothing_and_its_cards_advice_works(student):
    student.answer(RELU)
    before = student.progress
    student.save({RELU: WRONG_RELU})
    student.restart()
    assert "as it was last saved" in student.run(RELU)
    assert (student.status, student.progress) == ("wrong", before)
    student.answer(RELU, RIGHT_RELU)
    assert student.status == "right"
    student.answer(RELU, WRONG_RELU)
    assert student.progress[0][RELU] == 0 and student.progress[1]


def test_a_restored_answer_follows_the_file_until_it_is_run(student):
    student.save({RELU: WRONG_RELU})
    student.run(RELU)
    student.save({RELU: RIGHT_RELU})
    student.run(RELU)
    assert student.status == "right"


def test_a_scratch_cell_from_last_week_does_not_undo_an_answer(student):
    place = student.notebook.cells.index(student.cells[RELU])
    student.notebook.cells.insert(place, nbformat.v4.new_code_cell(WRONG_RELU))
    student.save()
    student.answer(RELU)
    assert student.status == "right"


def test_a_renamed_notebook_is_found_beside_a_fresh_copy(student):
    student.path.rename(student.path.with_name("mine.ipynb"))
    spare = student.path.with_name("spare.ipynb")
    spare.write_bytes(NEURON.notebook(RELEASE).read_bytes())
    os.utime(spare, (0, 0))
    student.run(FORWARD)
    assert student.status == "right"


@pytest.mark.parametrize("broken", ["1 / 0", "def relu(:", INTERRUPT])
def test_an_earlier_answer_that_fails_is_named_and_keeps_no_other_from_passing(student, broken):
    student.save({RELU: f"{broken}\n{RIGHT_RELU}", "row-totals": "while True: pass\nx = 1"})
    student.run(DENSE)
    assert student.status == "right"
    shown = student.run("new", "relu(1)")
    assert re.search("Your answer under .*1.5.* (stopped with|was interrupted)", shown)
    assert "Run that cell, then this one" in student.run("new", "relu(1)")
    student.run(f"{RELU}-answer", RIGHT_RELU)
    assert student.value("relu(1)") == 1


def test_a_blank_earlier_answer_leaves_a_later_one_its_stand_in(student):
    starter = next(c.source for c in code_cells(NEURON, RELEASE) if c.id == f"{RELU}-answer")
    student.save({RELU: starter})
    assert "our versions" in student.run(FORWARD)
    assert student.status == "right"


def test_a_restored_answer_that_crashes_shows_its_line(student):
    student.save({RELU: f"a = 1\nb = a / 0\n{RIGHT_RELU}"})
    assert "at line 2 of the cell: b = a / 0" in student.run(RELU)
    assert student.progress == ({}, {})


def test_slow_work_runs_once_and_only_for_a_cell_that_needs_it(student):
    student.shell.user_ns["trainings"] = trainings = []
    student.save({RELU: f"{RIGHT_RELU}\nweights = trainings.append(1)"})
    student.run(DENSE)
    assert not trainings
    student.run(RELU), student.run(FORWARD)
    assert trainings == [1]


def test_a_set_up_cell_that_fails_costs_no_progress(student):
    student.answer(RELU)
    before, set_up = student.progress, student.cells["setup-imports"]
    whole, set_up.source = set_up.source, f"import not_installed\n{set_up.source}"
    student.save()
    student.restart()
    shown = student.answer(RELU)
    assert "np comes from the set-up cell" in shown and "not_installed" in shown
    assert "spelling" not in shown and student.progress == before
    student.run("setup-imports", whole)
    student.answer(RELU)
    assert student.status == "right"


def test_a_misspelt_name_is_still_the_students_slip(student):
    student.answer(RELU, "def relu(z):\n    return numpi.maximum(z, 0)")
    assert student.status == "crashed" and student.progress[1]


def test_with_no_notebook_to_read_nothing_is_run_and_no_progress_is_lost(student):
    """As under nbval, which sends no cell's id."""
    student.answer(RELU)
    before = student.progress
    student.restart()
    student.run(f"{RELU}-answer", sends_id=False)
    shown = student.run(RELU, sends_id=False)
    assert "np comes from the set-up cell" in shown and "has not run since the kernel" in shown
    assert "np" not in student.shell.user_ns and student.progress == before
    for cell_id in "setup-imports", f"{RELU}-answer", RELU:
        student.run(cell_id, sends_id=False)
    assert student.status == "right"


def test_nothing_is_watched_in_grading(student, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    student.restart()
    student.run("new", "np")
    assert isinstance(student.error, NameError)


def test_nothing_runs_unseen_in_a_submission_that_an_instructor_opens(
    student, monkeypatch, tmp_path_factory
):
    root = tmp_path_factory.mktemp("course")
    (root / "nbgrader_config.py").touch()
    for name in ("source", "submitted/ana"):
        (root / name).mkdir(parents=True)
    monkeypatch.chdir(root / "submitted" / "ana")
    student.restart()
    student.run("new", "np")
    assert isinstance(student.error, NameError)


@pytest.mark.parametrize("editor", ["VS Code", "Colab"])
def test_in_another_editor_the_first_check_catches_up(student, monkeypatch, request, editor):
    """The editors are imitated: each names the notebook in its own way, and sends no saved id."""
    student.save({RELU: WRONG_RELU})
    student.restart(False, "__vsc_ipynb_file__" if editor == "VS Code" else "_unnamed")
    if editor == "Colab":
        for cell in student.notebook.cells:
            cell.metadata["id"] = cell.pop("id")
        page = SimpleNamespace(blocking_request=lambda *_, **__: {"ipynb": student.notebook})
        monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(_message=page))
        request.addfinalizer(saved_cells._cells_in_colab.cache_clear)
    student.run("theirs-1", RIGHT_RELU)
    check = student.cells[FORWARD].source
    header = {"content": {"code": check}, "metadata": {"cellId": "theirs-2"}}
    monkeypatch.setattr(student.shell, "parent_header", header, raising=False)
    first_import = "import course; course.load_ipython_extension(get_ipython())"
    shown = student.run("theirs-2", check.replace("import course", first_import))
    assert student.status == "right" and "our versions" not in shown
    assert student.value("relu(-1)") == 0


def test_a_pass_ends_when_the_work_changes_and_not_when_it_is_only_run_again(student):
    def passed(exercise):
        return student.value(f'course.passed("{exercise}")')

    student.answer(RELU), student.answer(FORWARD)
    student.run("setup-imports"), student.run(f"{RELU}-answer")
    assert passed(RELU) and passed(FORWARD)
    student.run(f"{RELU}-answer", WRONG_RELU)
    assert not passed(RELU) and not passed(FORWARD)
    assert "Changed since it was checked: relu" in student.run(XOR_DEMONSTRATION)
    student.answer(RELU)
    assert passed(RELU)
    student.run("new", "del relu")
    assert not passed(RELU)


def test_a_pass_comes_back_after_a_restart_only_if_the_work_is_still_right(student):
    student.answer(RELU)
    before = student.progress
    for source, holds in (RIGHT_RELU, True), (WRONG_RELU, False):
        student.save({RELU: source})
        student.restart()
        assert student.value(f'course.passed("{RELU}")') is holds
        assert not student.value(f'course.passed("{DENSE}")')
    assert student.progress == before


def test_a_demonstration_that_had_to_wait_is_run_again_when_it_can_be(student):
    assert "waits for" in student.run(READER_DEMONSTRATION)
    for exercise in RELU, DENSE, FORWARD, "read-digits":
        student.run(exercise)
    assert "waits for" not in student.run(READER_DEMONSTRATION)
    assert student.error is None and student.value("accuracy") > 0.9


def test_an_interrupted_check_shows_the_students_line_and_none_of_ours(student, capsys):
    student.answer(RELU)
    before = student.progress
    student.answer(RELU, f"def relu(z):\n    while True:\n        {INTERRUPT}")
    assert isinstance(student.error, KeyboardInterrupt)
    printed = capsys.readouterr().out
    assert f"line 3, in relu: {INTERRUPT}" in printed and ".py" not in printed
    assert student.progress == before and not student.value(f'course.passed("{RELU}")')


def test_only_this_environments_kernel_loads_the_course(tmp_path):
    other = tmp_path / "jupyter" / "kernels" / "other"
    other.mkdir(parents=True)
    (other / "kernel.json").write_text('{"argv": ["/their/python", "-m", "ipykernel_launcher"]}')
    specs = CourseKernelSpecs()
    assert specs.get_kernel_spec("python3").argv[-1] == "--ext=course"
    assert "--ext=course" not in specs.get_kernel_spec("other").argv
    assert "--ext=course" not in KernelSpecManager().get_kernel_spec("python3").argv

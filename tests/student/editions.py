"""A small course that an author releases again and again, and one student's work folder."""

import copy

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course.cells import texts_of
from course.execution.notebooks.stamp import make_stamp
from course.student.work_folder.update import update_folder
from course.support.digests import digest_of

NOTEBOOK = "unit/part one.ipynb"


def prose(name, text=None):
    return new_markdown_cell(text or f"About {name}.", id=name)


def code(name, text=None):
    return new_code_cell(text or f"print({name!r})", id=name, metadata={"tags": ["demo"]})


def marked(cell, **marks):
    cell.metadata = nbformat.from_dict({"nbgrader": {"grade_id": cell.id, **marks}})
    return cell


def exercise(name):
    return [
        prose(f"about-{name}", f"### Exercise {name}\n\nSet `{name}`."),
        marked(code(f"{name}-answer", f"{name} = ..."), solution=True),
        marked(code(name, f'course.check("{name}")'), grade=True, locked=True, points=1),
    ]


def essay(name):
    answer = marked(prose(name, "YOUR ANSWER HERE"), solution=True, grade=True, points=2)
    return [prose(f"about-{name}", f"### Essay {name}"), answer]


def lesson():
    setup = marked(code("setup", "import course"), locked=True)
    cells = [prose("intro"), setup, code("demo"), *exercise("one"), prose("middle")]
    cells += [*exercise("two"), *essay("why"), *essay("how")]
    kernel = {"name": "python3", "display_name": "Python 3"}
    return Draft(new_notebook(cells=cells, metadata={"kernelspec": kernel}))


class Draft:
    """A notebook that is being edited. Each change returns it."""

    def __init__(self, notebook):
        self.notebook, self.cells = notebook, notebook.cells

    def __getitem__(self, name):
        return next(cell for cell in self.cells if cell.get("id") == name)

    @property
    def ids(self):
        return [cell.id for cell in self.cells]

    @property
    def texts(self):
        return [cell.source for cell in self.cells]

    def write(self, name, source):
        self[name].source = source
        return self

    def add(self, after, *cells):
        place = self.cells.index(self[after]) + 1
        self.cells[place:place] = cells
        return self

    def delete(self, *names):
        self.cells[:] = [cell for cell in self.cells if cell.get("id") not in names]
        return self

    def without_ids(self):
        """As an editor that keeps nothing but the cells' text would save it."""
        self.notebook.update(metadata={}, nbformat_minor=4)
        for cell in self.cells:
            cell.metadata = {}
            cell.pop("id", None)
        return self


class Course:
    def __init__(self, root):
        self.released, self.pages, self.work = root / "release", root / "pages", root / "work"
        self.file, self.history = self.work / NOTEBOOK, {}
        self.pages.mkdir()
        (self.released / NOTEBOOK).parent.mkdir(parents=True)
        self.release(lesson())
        self.start()

    def release(self, draft):
        release = digest_of(texts := texts_of(draft.cells))
        self.history[release] = texts
        notebook = copy.deepcopy(draft.notebook)
        notebook.metadata["course"] = make_stamp(release, texts, self.history)
        nbformat.write(notebook, self.released / NOTEBOOK)

    def start(self):
        """Returns what the student is told."""
        said = []
        update_folder(self.work, self.released, self.pages, said.append)
        return "\n".join(said)

    def open(self, name=NOTEBOOK):
        notebook = nbformat.reader.reads((self.work / name).read_bytes())
        assert nbformat.validator.isvalid(notebook)
        return Draft(notebook)

    def save(self, draft, name=NOTEBOOK):
        (self.work / name).parent.mkdir(exist_ok=True)
        (self.work / name).write_text(nbformat.v4.writes(draft.notebook), encoding="utf-8")

    def kept(self):
        return [path.read_bytes() for path in sorted(self.work.glob("earlier-copies/[!.]*"))]

"""From moving a control to a new picture in Chromium, beside the usual `interact` version."""

import contextlib
import re
from pathlib import Path

import nbformat
import pandas as pd
import psutil

from course.catalogue import find_lab, lessons_of
from course.errors import CourseError
from tests.browser import chromium_page, jupyter_server, open_notebook, run_cell
from tests.notebooks import ASSIGNMENTS, code_cells, working_on

ROOT = Path(__file__).parent.parent
HOMES = {name: each for each in ASSIGNMENTS for name in lessons_of(each)[0].labs}

# For a lab that is handed a model: the solution's cells that make it, and code to train it briefly.
# These labs remember what their model said, on both sides, and `captions` also reads ahead in
# the course's. So they get a second row, of moves for which nothing is ready.
MODELS = {
    "captions": """setup-imports
        setup-pictures
        train, validation = train[:1500], validation[:200]
        setup-vocabulary
        encode-a-caption-answer
        shift-the-targets-answer
        greedy-decoding-answer
        setup-tools
        cache-the-features-answer
        train-the-captioner-answer""",
    "next-word": """setup-imports
        setup-novels
        setup-ids
        workshop-language-model-windows-answer
        workshop-language-model-block-answer
        workshop-language-model-model-answer
        course.passed = lambda *exercises: True
        real-windows
        untrained
        model = untrained; model.fit(X_train[:4000], y_train[:4000], 64, verbose=0)""",
}

# Steps each slider and menu in turn, as the arrow keys do, and types one more word in a text box.
MOVE = """async (cell, move, unready) => {
    const pause = ms => new Promise(resolve => setTimeout(resolve, ms));
    const controls = [...cell.querySelectorAll(
        '.noUi-handle, select, :not(.course-number) > .widget-text input'
    )].slice(0, unready ? 1 : undefined);
    const control = controls[move % controls.length];
    const picture = () => cell.querySelector('.course-lab-picture, .widget-output img');
    const stop = [...cell.querySelectorAll('button')].find(b => b.textContent === 'Stop');
    const training = () => stop && !stop.disabled;
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    let answered = false, observer;
    const listen = (_, {content}) => { answered ||= content.execution_state === 'idle'; };
    kernel.iopubMessage.connect(listen);
    const start = performance.now();
    let shown = picture(), changed = start;
    const appeared = new Promise(async resolve => {
        observer = new MutationObserver(() => {
            if (!picture() || picture() === shown) return;
            [shown, changed] = [picture(), performance.now()];
            resolve(true);
        });
        observer.observe(cell, {childList: true, subtree: true});
        while (!answered || training()) await pause(100);
        setTimeout(() => resolve(false), 300);
    });
    if (control.tagName === 'SELECT') {
        control.selectedIndex = (control.selectedIndex + 1) % control.options.length;
        control.dispatchEvent(new Event('change', {bubbles: true}));
    } else if (control.tagName === 'INPUT') {
        const words = 'help thinking that he was very much in love with her sister'.split(' ');
        control.value += ' ' + words[Math.floor(move / controls.length) % words.length];
        control.dispatchEvent(new Event('input', {bubbles: true}));
    } else {
        const at = name => Number(control.getAttribute('aria-value' + name));
        if (at('now') >= at('max')) control.dataset.key = 'ArrowLeft';
        if (at('now') <= at('min')) control.dataset.key = unready ? 'End' : 'ArrowRight';
        const key = control.dataset.key ?? 'ArrowRight';
        control.dispatchEvent(new KeyboardEvent('keydown', {key}));
    }
    const first = await appeared ? await shown.decode() ?? performance.now() - start : NaN;
    if (stop) await pause(100);
    while (!answered || training()) await pause(5);
    observer.disconnect();
    kernel.iopubMessage.disconnect(listen);
    return {first, last: Math.max(first, changed - start)};
}"""

# The pause lets the page settle. It varies, so that moves fall anywhere between two screen frames.
# Unready moves are of the first control alone: new prompts, or pictures from the last backwards.
MOVES = f"""async (cell, [count, pause, unready]) => {{
    const times = [];
    for (let move = 0; move < count; move++) {{
        await new Promise(resolve => setTimeout(resolve, pause + move * 0.618 % 1 * 1000 / 60));
        times.push(await ({MOVE})(cell, move, unready));
    }}
    return times;
}}"""

NOTE_LAST_CHANGE = """cell => new MutationObserver(() => window.lastChange = performance.now())
    .observe(cell.querySelector('.course-lab-picture').parentNode, {childList: true})"""


def _cells_for(name):
    """The notebook's own cell for the lab, its `interact` twin, and what makes their model."""
    sources = {cell.id: cell.source for cell in code_cells(HOMES[name])}
    *_, opening = (code for code in sources.values() if re.search(rf'lab\(\s*"{name}"', code))
    steps = [line.strip() for line in MODELS.get(name, "").splitlines()]
    usual = opening.replace("course.lab(", "with_interact(")
    return {
        f"model-{name}": "\n".join(sources.get(step, step) for step in steps),
        name: opening,
        f"usual-{name}": f"from benchmarks.usual_lab import with_interact\n{usual}",
    }


@contextlib.contextmanager
def _page_with_labs(names):
    """They are of one assignment, since a workshop's labs open only beside its lesson."""
    cells = {cell_id: code for name in names for cell_id, code in _cells_for(name).items()}
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(code, id=name) for name, code in cells.items()],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    with working_on(HOMES[names[0]]) as folder:
        nbformat.write(notebook, Path(folder, "labs.ipynb"))
        with (
            jupyter_server(folder, env={"PYTHONPATH": str(ROOT)}) as server,
            chromium_page() as page,
        ):
            open_notebook(page, server, "labs.ipynb")
            yield page


def _time_moves(page, cell_id, plan):
    """Times to the first and the last picture. A move that changes nothing gives NaN."""
    cell = run_cell(page, cell_id)
    cell.locator(".course-lab-picture, .widget-output img").wait_for()
    page.wait_for_timeout(300)
    moves = pd.DataFrame(cell.evaluate(MOVES, plan))
    page.evaluate("jupyterapp.commands.execute('notebook:clear-cell-output')")
    return moves


def measure(names=()):
    for name in set(names) - HOMES.keys():
        raise CourseError(f"There is no lab called {name!r}. Choose from: {', '.join(HOMES)}.")
    for assignment in ASSIGNMENTS:
        if own := [name for name in names or HOMES if HOMES[name] == assignment]:
            yield from _measure_together(own)


def _measure_together(names):
    with _page_with_labs(names) as page:
        for name in names:
            run_cell(page, f"model-{name}")
            yield _compare(page, name)
            if name in MODELS:
                yield _compare(page, name, unready=True)


def _compare(page, name, unready=False):
    trains = find_lab(name).trains
    count = 8 if trains else 12 if unready else 21
    plan = [count, 400 if name == "captions" else 100, unready]
    moves = _time_moves(page, name, plan)
    moves = moves.assign(usual=_time_moves(page, f"usual-{name}", plan)["first"]).dropna()
    note = f"95th percentile {moves['first'].quantile(0.95):.0f} ms"
    if trains:
        note += f"; whole run {moves['last'].median():.0f} ms"
    return {
        "work": f"Lab {name}{', with nothing remembered' * unready}",
        "ours": moves["first"].median(),
        "baseline": moves["usual"].median(),
        "unit": "ms",
        "note": note,
    }


def measure_endurance(name="learning-rate"):
    """How long the picture lags a fast drag, and the kernel's memory over 500 moves."""
    with _page_with_labs([name]) as page:
        cell = run_cell(page, name)
        cell.locator(".course-lab-picture").wait_for()
        (kernel,) = [
            process
            for process in psutil.Process().children(recursive=True)
            if process.is_running() and "ipykernel_launcher" in process.cmdline()
        ]
        memory = []
        for _ in range(550):
            cell.evaluate(MOVE, 0)
            memory.append(kernel.memory_info().rss / 2**20)
        note = f"{memory[49]:.0f} MB after 50 moves to warm up"
        growth = memory[-1] - memory[49]
        yield {"work": "Memory gained over 500 moves", "ours": growth, "unit": "MB", "note": note}

        cell.evaluate(NOTE_LAST_CHANGE)
        cell.locator(".noUi-handle").first.hover()
        track = cell.locator(".noUi-base").first.bounding_box()
        page.mouse.down()
        for share in (0, 1, 0, 1):
            page.mouse.move(track["x"] + share * track["width"], track["y"], steps=40)
        released = page.evaluate("performance.now()")
        page.mouse.up()
        page.wait_for_timeout(3000)
        lag = max(0, page.evaluate("window.lastChange") - released)
        yield {"work": "Last picture after a 160-step drag ends", "ours": lag, "unit": "ms"}

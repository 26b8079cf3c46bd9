"""Keeps the keys that are pressed in a widget from reaching the notebook.

JupyterLab treats a focused menu, button or slider as the cell itself, so X would cut the cell and
Down would leave it. Its shortcuts skip an element that has `data-lm-suppress-shortcuts`, but they
are matched from the focused element upwards, so that element needs it, and not just its box.
ipywidgets cannot set an attribute, which is why this takes a script.
"""

import html

import ipywidgets as widgets

# These listeners capture on the window, so they run before JupyterLab's on the document.
SCRIPT = """
if (!window.courseKeepsKeys) {
  window.courseKeepsKeys = true;
  const inBox = (type, act) => window.addEventListener(type, event => {
    const box = event.target.closest?.('.course-keys');
    if (box) act(event, box);
  }, true);

  inBox('keydown', (event, box) => {
    event.target.setAttribute('data-lm-suppress-shortcuts', 'true');
    if (event.key === 'Escape') box.closest('.jp-Cell')?.focus({preventScroll: true});
    const command = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
    if (command && event.keyCode === 83) {
      // Ctrl+S is sent on from outside, since a text box lets none of its keys out.
      event.preventDefault();
      document.body.dispatchEvent(new KeyboardEvent('keydown', event));
    }
  });

  // The browser scrolls only far enough to show the control, and not the picture that it moves.
  inBox('keyup', ({target}) => target.closest('.course-bench')?.scrollIntoView({block: 'nearest'}));

  // Otherwise a click on a picture or on text would focus the cell.
  inBox('mousedown', (event, box) => { box.tabIndex = -1; });

  inBox('focusin', ({target}, box) => {
    // With no name, the arrow keys run on into the next question's options.
    if (target.type === 'radio' && !target.name) {
      const name = `course-${Math.random()}`;
      for (const option of target.closest('.widget-radio-box').querySelectorAll('input'))
        option.name = name;
    }
    // A screen reader has no name for a slider's handle, or for its number.
    for (const slider of box.querySelectorAll('.course-number, .widget-slider'))
      for (const part of slider.querySelectorAll('[role=slider], [contenteditable], input'))
        part.setAttribute('aria-label', slider.querySelector('label').textContent);
  });
}
"""

FOCUS_RING = (
    ".course-keys :is(button,input,select,summary,textarea,[tabindex]):focus-visible"
    "{outline:2px solid var(--jp-brand-color1,#1976d2)!important;outline-offset:-1px}"
    ".course-keys:focus{outline:none}"
)


def keep_keys(widget: widgets.Widget) -> widgets.VBox:
    """`widget`, in a box whose keys stay inside. Ctrl+S still saves; Escape goes to the cell."""
    # An HTML widget does not run a <script>, but it does run an element's handlers.
    loader = widgets.HTML(
        f'<style onload="{html.escape(SCRIPT)}">{FOCUS_RING}</style>', layout={"display": "none"}
    )
    box = widgets.VBox([loader, widget])
    box.add_class("course-keys")
    return box

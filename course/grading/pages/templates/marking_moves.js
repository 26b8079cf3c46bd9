// Moving between questions and submissions, and leaving the page without losing anything.
const UNMARKED = "unmarked";
let current = null;

function saveEverything() {
  for (const field of fields) field.finished = true;
  return exchange();
}

// Stay if something needs the marker first. In JupyterLab's frame the browser would not warn them.
async function leaveFor(address) {
  await saveEverything();
  const unsaved = fields.find(field => field.draft);
  if (unsaved) focusOn(unsaved);
  else location.assign(address);
}

function go(way, {landOn = current?.id, key = ""} = {}) {
  const hash = landOn ? `#${encodeURIComponent(landOn)}` : "";
  leaveFor(`${here}?${new URLSearchParams({go: way, key})}${hash}`);
}

function focusOn(field) {
  field.input.focus({preventScroll: true});
  if (field.input.type === "text") field.input.select();
  field.input.closest("section")?.scrollIntoView({block: "end"});
}

function firstUnmarked() {
  const at = questions.indexOf(current?.input.closest("section")) + 1;
  const inTurn = [...questions.slice(at), ...questions.slice(0, at)];
  const question = inTurn.find(each => each.classList.contains("awaiting"));
  return question && fieldIn(question, "mark");
}

async function goToUnmarked() {
  await saveEverything();
  const field = firstUnmarked();
  return field ? focusOn(field) : go(UNMARKED, {landOn: UNMARKED});
}

function shortcut({key, code, ctrlKey, shiftKey, altKey}) {
  if (!ctrlKey || altKey) return null;
  // Shift changes the character, so then go by where the key is.
  const way = shiftKey ? {Period: "next", Comma: "prev"}[code] : {".": "next", ",": "prev"}[key];
  if (way) return () => go(shiftKey ? `${way}_incorrect` : way);
  if (key === "Enter" && shiftKey) return () => go(UNMARKED, {key: currentQuestion()});
  if (key === "Enter") return goToUnmarked;
  return shiftKey && key.toLowerCase() === "f" ? () => flag.input.click() : null;
}

// A comment on code sits on the answer cell, and the mark on the check that follows it.
function currentQuestion() {
  const from = questions.indexOf(current?.input.closest("section"));
  const marked = from < 0 ? null : questions.slice(from).find(each => fieldIn(each, "mark"));
  return marked?.dataset.question ?? "";
}

addEventListener("keydown", event => {
  const action = shortcut(event), field = fields.find(each => each.input === event.target);
  if (action) {
    event.preventDefault();
    if (!event.repeat) action();
  } else if (event.key === "Escape" || (event.key === "Enter" && event.target.type === "text")) {
    field?.finish();
  }
});
addEventListener("focusin", ({target}) => {
  const question = target.closest("section");
  if (!question) return;
  const typedIn = fields.find(field => field.input === target);
  current = typedIn ?? fieldIn(question, "mark") ?? fieldIn(question, "comment");
});
for (const button of document.querySelectorAll("[data-go]")) {
  button.onclick = () => go(button.dataset.go);
}
document.getElementById("to-unmarked").onclick = goToUnmarked;
document.getElementById("list").onclick = event => {
  event.preventDefault();
  leaveFor(event.target.href);
};

addEventListener("beforeunload", event => {
  if (leavingOnPurpose || !fields.some(field => field.draft)) return;
  saveEverything();
  event.preventDefault();
});
addEventListener("pagehide", () => {
  for (const field of fields.filter(each => each.draft)) {
    field.finished = true;
    field.draft.sendLater = field.due;
    const sent = field.outgoing();
    if (field.due) post(here, sent);
  }
});
addEventListener("pageshow", catchUp);
document.addEventListener("visibilitychange", () => document.hidden || catchUp());

showState();
const wanted = decodeURIComponent(location.hash.slice(1));
const first = fields.find(field => field.draft)
  ?? (wanted === UNMARKED ? firstUnmarked() : fields.find(field => field.id === wanted));
if (first) focusOn(first);

// The boxes and the flag: saving each on its own, and showing where the submission stands.
const TYPING_PAUSE_MS = 700, RETRY_MS = 3_000, REFRESH_MS = 15_000;
let state = loaded, requests = Promise.resolve(), nextTry, leavingOnPurpose = false;

class Field {
  constructor(input) {
    this.input = input;
    this.kind = input.dataset.field;
    this.id = `${this.kind}:${input.dataset.key}`;
    this.note = document.getElementById(`note:${this.id}`);
    this.seen = input.value = this.saved;
    this.draft = kept(here + this.id);
    if (this.draft) {
      input.value = this.draft.value;
      this.draft.sendLater = false;
      this.store();
    }
    // Half of "25" must not be saved as 2, so a mark waits until the marker has finished with it.
    this.finished = true;
    input.addEventListener("input", () => this.typed());
    input.addEventListener("blur", () => this.finish());
  }

  get saved() {
    return state.values[this.id] ?? this.seen;
  }

  get due() {
    return this.draft && this.finished && (!this.problem?.kind || this.problem.kind === "stale");
  }

  // What an entry made now is made in the light of.
  basis(seen) {
    const {key, outOf} = this.input.dataset;
    const out_of = outOf ? Number(outOf) : null;
    return {field: this.kind, key, seen, work: loaded.work, out_of, page: here, root, title};
  }

  typed() {
    this.draft = {...(this.draft ?? this.basis([this.seen])), value: this.input.value};
    this.finished = false;
    if (this.problem?.kind === "invalid") this.problem = null;
    this.justSaved = false;
    this.store();
    this.show();
    clearTimeout(this.pause);
    if (this.kind === "comment") this.pause = setTimeout(() => this.finish(), TYPING_PAUSE_MS);
  }

  enter(value) {
    this.input.value = value;
    this.typed();
    this.finish();
  }

  finish() {
    this.finished = true;
    if (this.due) exchange();
    this.show();
  }

  store() {
    keep(here + this.id, this.draft);
  }

  // The draft to send. If no answer comes, its value may be what the next one finds saved.
  outgoing() {
    const sent = {...this.draft};
    this.draft.seen = [...new Set([...sent.seen, sent.value])];
    this.store();
    return sent;
  }

  answered(sent, reply) {
    if (!this.draft) return;
    const typedSince = this.draft.value !== sent.value;
    this.problem = typedSince ? null : reply.refusal;
    this.draft.seen = reply.refusal ? sent.seen : [this.saved];
    this.store();
    if (reply.refusal || typedSince) return;
    // Leave a comment's box alone, as the marker may be about to go on typing.
    this.drop(this.kind === "comment" ? this.input.value : this.saved);
    this.justSaved = true;
  }

  drop(shown = this.saved) {
    if (this.draft) forget(here + this.id, this.draft);
    this.draft = this.problem = null;
    this.seen = this.saved;
    if (this.input.value !== shown) this.input.value = shown;
  }

  insist(over) {
    this.draft = {...this.basis(over), value: this.draft.value};
    this.problem = null;
    this.store();
    this.finish();
  }

  show() {
    const isFlag = this.kind === "flag", inUse = !isFlag && document.activeElement === this.input;
    // A box never changes under the cursor. Typing in it then meets the other entry as a conflict.
    if (!this.draft && !inUse) this.drop();
    if (isFlag) {
      this.input.textContent = this.input.value ? "Reviewed: clear the flag" : "Flag for review";
      this.input.classList.toggle("btn-warning", Boolean(this.input.value));
    } else {
      this.input.readOnly = !loaded.work;
    }
    this.input.ariaInvalid = String(Boolean(this.problem));
    this.note.classList.toggle("problem", Boolean(this.problem));
    // Drawing the same note again would take the focus from its buttons.
    const words = this.words(), look = JSON.stringify([words, isOutdated()]);
    if (look !== this.look) this.note.replaceChildren(...(words ? [words, ...this.choices()] : []));
    this.look = look;
  }

  words() {
    if (this.problem) {
      const again = this.due ? " Your entry is kept in this browser, and will be tried again." : "";
      return `Not saved. ${this.problem.message}${again}`;
    }
    if (this.kind === "flag") return "";
    if (this.draft) return this.finished || this.kind === "comment" ? "Saving…" : "Enter saves it.";
    if (this.seen !== this.saved) return `Someone else has changed this to “${this.saved}”.`;
    return this.justSaved ? "Saved." : "";
  }

  choices() {
    if (!this.problem) return [];
    const {kind, remedy} = this.problem, choices = [];
    const offer = (text, action) => {
      choices.push(smallButton(text, () => { action(); this.input.focus(); this.show(); }));
    };
    // Only what the marker has been shown may be overwritten.
    const over = kind === "conflict" ? [this.saved] : this.draft.seen;
    if (remedy) offer(...remedy);
    if (kind === "outdated" && isOutdated()) offer("Reload to see it", reload);
    else if (kind === "outdated" || kind === "conflict") offer("Use mine", () => this.insist(over));
    offer(kind === "conflict" ? "Keep theirs" : "Discard mine", () => this.drop());
    return choices;
  }
}

const fields = [...document.querySelectorAll("[data-field]")].map(input => new Field(input));
const flag = fields.find(field => field.kind === "flag");
const questions = [...document.querySelectorAll("[data-question]")];

function fieldIn(question, kind) {
  return fields.find(field => field.id === `${kind}:${question.dataset.question}`);
}

function isOutdated() {
  return state.edition !== loaded.edition || Boolean(state.work && state.work !== loaded.work);
}

// Save whatever is due, one request at a time. With `refresh`, ask for news even if nothing is.
function exchange(refresh = false) {
  requests = requests.then(async () => {
    const due = fields.filter(field => field.due);
    for (const field of due.length || !refresh ? due : [null]) {
      if (field && !field.due) continue;
      const sent = field?.outgoing(), reply = await post(here, sent);
      if (reply.trouble) {
        for (const each of fields.filter(each => each.due)) each.problem = reply.trouble;
        break;
      }
      state = reply.state;
      field?.answered(sent, reply);
    }
    showState();
    clearTimeout(nextTry);
    nextTry = setTimeout(catchUp, fields.some(field => field.due) ? RETRY_MS : REFRESH_MS);
  }).catch(reportError);
  return requests;
}

function catchUp() {
  exchange(!document.hidden).then(() => settleOtherDrafts(fields.map(field => here + field.id)));
}

function showState() {
  document.getElementById("total").textContent = state.total;
  document.getElementById("outdated").hidden = !isOutdated();
  setHtml(document.getElementById("standing"), state.standing);
  fields.forEach(field => field.show());
  for (const question of questions) {
    const key = question.dataset.question, mark = state.questions[key];
    const doubt = question.querySelector(".doubt"), preview = question.querySelector(".preview");
    question.classList.toggle("awaiting", Boolean(mark?.awaiting && loaded.work));
    if (mark && doubt) {
      fieldIn(question, "mark").input.placeholder = mark.automatic;
      doubt.hidden = !mark.doubt;
      doubt.firstChild.textContent = mark.doubt;
    }
    if (preview) {
      preview.hidden = !state.previews[key];
      setHtml(preview.lastChild, state.previews[key] ?? "");
    }
    for (const button of question.querySelectorAll("[data-reuse]")) {
      button.parentNode.hidden = fieldIn(question, "comment").saved.includes(button.dataset.reuse);
    }
  }
}

// The server has escaped or sanitised all of it.
function setHtml(place, html) {
  if (place.shownHtml !== html) place.innerHTML = place.shownHtml = html;
}

function reload() {
  leavingOnPurpose = true;
  location.reload();
}

for (const question of questions) {
  const mark = fieldIn(question, "mark"), comment = fieldIn(question, "comment");
  for (const button of question.querySelectorAll("[data-give], [data-confirm], [data-reuse]")) {
    const {give, reuse} = button.dataset;
    button.disabled = !loaded.work;
    button.onclick = () => {
      if (reuse) comment.enter([comment.input.value, reuse].filter(Boolean).join("\n\n"));
      else mark.enter(give ?? mark.input.value);
      // Confirm and "Use it again" are about to go, and would take the focus with them.
      if (!give) (reuse ? comment : mark).input.focus();
    };
  }
}
flag.input.onclick = () => flag.enter(flag.input.value ? "" : "raised");
document.querySelector("#outdated button").onclick = reload;

// A draft is an entry that the server has not yet confirmed. The browser keeps it until then.
const DRAFTS = "course-marking-1:";
const ANSWER_WITHIN_MS = 20_000;
const KEEPALIVE_CHARACTERS = 10_000; // Browsers finish only small requests for a closed page.

function keep(name, draft) {
  localStorage.setItem(DRAFTS + name, JSON.stringify(draft));
}

function kept(name) {
  return JSON.parse(localStorage.getItem(DRAFTS + name));
}

function forget(name, draft) {
  // Another tab may have put a draft of its own there.
  if (kept(name)?.value === draft.value) localStorage.removeItem(DRAFTS + name);
}

// Resolves to the server's {state, refusal}, or to {trouble} if it is worth trying again.
async function post(page, draft) {
  const body = draft ? JSON.stringify(draft) : "";
  try {
    const response = await fetch(page, {
      method: "POST",
      body,
      headers: {"X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? ""},
      keepalive: body.length < KEEPALIVE_CHARACTERS,
      redirect: "manual",
      signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
    });
    return response.ok ? await response.json() : {trouble: await troubleWith(response)};
  } catch {
    return {trouble: {message: "The server cannot be reached."}};
  }
}

// A remedy opens no new tab, which the frame in JupyterLab would forbid.
async function troubleWith(response) {
  if ([401, 403].includes(response.status) || response.type === "opaqueredirect") {
    return {message: "Your login has expired.", remedy: ["Sign in again", reload]};
  }
  if ([404, 405].includes(response.status)) {
    const reopen = () => fetch(`${base}?path=${encodeURIComponent(root)}`).then(catchUp);
    const message = "Formgrader does not have this course open, or the submission has gone.";
    return {message, remedy: ["Open the course", reopen]};
  }
  const explained = await response.json().catch(() => null);
  return {message: explained?.message ?? `The server answered with error ${response.status}.`};
}

// Send what closed pages left unsaved, and list what still needs the marker.
async function settleOtherDrafts(onThisPage) {
  const others = () => Object.keys(localStorage)
    .filter(stored => stored.startsWith(DRAFTS))
    .map(stored => stored.slice(DRAFTS.length))
    .filter(name => !onThisPage.includes(name) && kept(name).root === root)
    .sort()
    .map(name => [name, kept(name)]);
  for (const [name, draft] of others().filter(([, draft]) => draft.sendLater)) {
    const {trouble, refusal} = await post(draft.page, draft);
    if (trouble) break;
    if (refusal) keep(name, {...draft, sendLater: false});
    else forget(name, draft);
  }
  const notice = document.getElementById("elsewhere"), look = JSON.stringify(others());
  if (look === notice.look) return;
  notice.look = look;
  notice.replaceChildren(...others().map(([name, draft]) => {
    const line = element("div"), link = element("a", {href: draft.page, text: draft.title});
    const onclick = () => { forget(name, draft); settleOtherDrafts(onThisPage); };
    const what = `: your ${draft.field} “${draft.value}” ${draft.key && `for ${draft.key} `}`;
    line.append("Not saved yet in ", link, what, smallButton("Discard", onclick));
    return line;
  }));
  notice.hidden = !notice.hasChildNodes();
}

function smallButton(textContent, onclick) {
  return element("button", {textContent, onclick, className: "btn btn-default btn-xs"});
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

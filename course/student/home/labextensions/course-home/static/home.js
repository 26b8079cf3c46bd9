// The home page's tab in JupyterLab. The server writes the pages; this shows them, and does the
// few things that only JupyterLab can. A page asks for those with attributes:
//
//   data-go="PAGE?QUERY"        show another page
//   data-open="PATH"            open a file, at the exercise or answer in data-cell
//   data-download="PATH"        save a file's open tab, and download it
//   <form action="ACTION">      post it; first save (data-save) or shut (data-shut) a folder's tabs
//   data-page="PAGE?QUERY"      on a page that keeps itself current; data-busy makes that quicker

const STYLE_SHEET = import.meta.url.replace('home.js?', 'home.css?');
const BUSY_MS = 1000;
const IDLE_MS = 5000;

/** JupyterLab's open documents. A folder is given as a prefix of their paths. */
class Documents {
  constructor(app) {
    this.app = app;
  }

  under(prefix) {
    return [...this.app.shell.widgets('main')].filter(tab => tab.context?.path.startsWith(prefix));
  }

  async save(prefix) {
    for (const {context} of this.under(prefix)) {
      if (!context.model.dirty) continue;
      await context.save().catch(error => {
        throw new Error(`${context.path} could not be saved, so nothing was done. ${error.message}`);
      });
    }
  }

  async shut(prefix) {
    await this.save(prefix);
    for (const tab of this.under(prefix)) tab.dispose();
    const {sessions} = this.app.serviceManager;
    await sessions.refreshRunning();
    const running = [...sessions.running()].filter(({path}) => path.startsWith(prefix));
    await Promise.all(running.map(({id}) => sessions.shutdown(id)));
  }

  async open(path, name) {
    const tab = await this.app.commands.execute('docmanager:open', {path});
    if (!tab || !name) return;
    await Promise.all([tab.context.ready, tab.revealed]);
    const notebook = tab.content;
    const models = notebook.widgets.map(cell => cell.model);
    const named = id => models.findIndex(
      model => (model.getMetadata('nbgrader')?.grade_id ?? model.id) === id
    );
    const calling = models.findIndex(model => model.sharedModel.source.includes(`check("${name}"`));
    const index = [named(`${name}-answer`), named(name), calling].find(found => found >= 0);
    if (index === undefined) return;
    notebook.deselectAll();
    notebook.activeCellIndex = index;
    await this.keepInView(notebook, index);
  }

  /** The cells above go on growing as they are drawn, so follow the cell until the student moves. */
  async keepInView(notebook, index) {
    const watching = new AbortController();
    for (const type of ['wheel', 'pointerdown', 'keydown']) {
      window.addEventListener(type, () => watching.abort(), {capture: true, signal: watching.signal});
    }
    const cell = notebook.activeCell;
    for (let still = 0, last; still < 6 && !watching.signal.aborted && notebook.activeCell === cell;) {
      if (cell.isPlaceholder() || !cell.node.isConnected) {
        notebook.update();  // Left alone, it draws cells only while the computer is idle.
        notebook.scrollToItem(index, 'center').catch(() => {});  // The next try supersedes it.
      } else {
        cell.node.scrollIntoView({block: 'center'});
        // Into its editor, or what is typed next would be taken for commands.
        if (notebook.isVisible && cell.editor && !cell.editor.hasFocus()) {
          notebook.mode = 'edit';
          cell.editor.focus();
        }
      }
      await new Promise(resolve => setTimeout(resolve, cell.isPlaceholder() ? 30 : 200));
      if (notebook.isDisposed) break;
      const top = Math.round(cell.node.getBoundingClientRect().top);
      still = top === last && !cell.isPlaceholder() ? still + 1 : 0;
      last = top;
    }
    watching.abort();
  }

  async download(path) {
    await this.save(path);
    const href = await this.app.serviceManager.contents.getDownloadUrl(path);
    const link = Object.assign(document.createElement('a'), {href, download: path.split('/').pop()});
    link.click();
  }
}

class Home {
  constructor(app, tab, ServerConnection) {
    this.tab = tab;
    this.documents = new Documents(app);
    this.settings = app.serviceManager.serverSettings;
    this.connection = ServerConnection;
    this.acting = 0;
    this.turn = 0;  // Only the latest request may draw its page.
    tab.node.innerHTML = '<p class="notice bad" role="alert" hidden></p><div><p class="loading">Loading…</p></div>';
    [this.alert, this.view] = tab.node.children;
    tab.node.addEventListener('click', event => this.onClick(event));
    tab.node.addEventListener('submit', event => this.onSubmit(event));
    tab.node.addEventListener('change', ({target}) => {
      if (target.dataset.choose) this.act(() => this.show(target.dataset.choose + encodeURIComponent(target.value)));
    });
    window.addEventListener('focus', () => this.refresh());
    document.addEventListener('visibilitychange', () => this.refresh());
  }

  onClick(event) {
    const {go, open, cell, download} = event.target.closest('button')?.dataset ?? {};
    if (go) this.act(() => this.show(go));
    if (open) this.documents.open(open, cell);
    if (download) this.once(async () => {
      await this.documents.download(download);
      await this.show(this.page);  // Saving may have outdated the check.
    });
  }

  onSubmit(event) {
    event.preventDefault();
    const form = event.target;
    const body = new FormData(form, event.submitter);
    const folder = body.has('assignment') ? `${body.get('assignment')}/` : '';
    this.once(async () => {
      if ('save' in form.dataset) await this.documents.save(folder);
      if ('shut' in form.dataset) await this.documents.shut(folder);
      await this.show(form.getAttribute('action'), {method: 'POST', body});
    });
  }

  /** For what changes something: a second click while it is under way does nothing. */
  async once(action) {
    if (this.isChanging) return;
    this.isChanging = true;
    await this.act(action);
    this.isChanging = false;
  }

  /** Show that it is under way, and say if it fails. */
  async act(action) {
    this.acting += 1;
    this.view.ariaBusy = 'true';
    try {
      await action();
      this.alert.hidden = true;
    } catch (error) {
      this.complain(error);
    }
    this.acting -= 1;
    this.view.ariaBusy = String(this.acting > 0);
    this.refreshSoon();
  }

  async fetch(address, options = {}) {
    const url = `${this.settings.baseUrl}course/${address}`;
    const headers = {};
    if (options.body) {
      // JupyterLab would label any body as JSON.
      const encoded = new Response(options.body);
      headers['Content-Type'] = encoded.headers.get('Content-Type');
      options = {...options, body: await encoded.blob()};
    }
    const reply = await this.connection.makeRequest(url, {...options, headers}, this.settings).catch(() => {
      throw new Error('Jupyter is not answering, so nothing here is saved or current. Start the course again.');
    });
    if (reply.redirected || reply.status === 403) {
      throw new Error('You are signed out, so nothing here is saved or current. Reload this page.');
    }
    if (!reply.ok && reply.status !== 400) {
      throw new Error(`The home page failed (${reply.status}). Your notebooks are not affected.`);
    }
    return reply.text();
  }

  async show(address, options) {
    const turn = ++this.turn;
    const html = await this.fetch(address, options);
    if (turn !== this.turn) return;
    const before = this.page;
    this.draw(html);
    if (this.page !== before || !this.page) this.tab.node.scrollTop = 0;
    if (!this.view.contains(document.activeElement) || this.view.querySelector('[data-insist]')) this.focus();
    for (const {dataset} of this.view.querySelectorAll('[data-opens]')) await this.documents.open(dataset.opens);
  }

  /** The page to ask for again, unless this one holds something that is being typed. */
  get page() {
    return this.html ? this.view.firstElementChild.dataset.page : 'home';
  }

  async refresh() {
    if (this.acting || !this.page || !this.tab.isVisible || document.hidden) return;
    const turn = ++this.turn;
    try {
      const html = await this.fetch(this.page);
      if (turn !== this.turn) return;
      const hadFocus = this.tab.node.contains(document.activeElement);
      if (this.isCutOff) this.alert.hidden = true;
      this.isCutOff = false;
      if (html !== this.html) {
        this.draw(html);
        if (hadFocus && !this.view.contains(document.activeElement)) this.focus();
      }
    } catch (error) {
      this.complain(error);
      this.isCutOff = true;
    }
    this.refreshSoon();
  }

  refreshSoon(delay = this.view.querySelector('[data-busy]') ? BUSY_MS : IDLE_MS) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refresh(), delay);
  }

  /** Replace the page, and keep the focus and whatever was unfolded. */
  draw(html) {
    const focused = this.view.contains(document.activeElement) && document.activeElement.id;
    const unfolded = [...this.view.querySelectorAll('details[open]')].map(({id}) => id);
    this.view.innerHTML = this.html = html;
    for (const details of this.view.querySelectorAll('details')) details.open = unfolded.includes(details.id);
    if (focused) document.getElementById(focused)?.focus({preventScroll: true});
  }

  focus() {
    const first = ['[data-insist]', '[data-focus]', 'h1'].map(kind => this.view.querySelector(kind)).find(Boolean);
    if (this.tab.isVisible) (first ?? this.tab.node).focus({preventScroll: true});
  }

  complain(error) {
    this.alert.textContent = error.message;
    this.alert.hidden = false;
  }
}

export function activate(app, {Widget}, {ServerConnection}) {
  const isAskedForAFile = location.pathname.includes('/tree/');
  document.head.append(Object.assign(document.createElement('link'), {rel: 'stylesheet', href: STYLE_SHEET}));

  const tab = new Widget();
  Object.assign(tab, {id: 'course-home'});
  Object.assign(tab.title, {label: 'Course home', closable: false});
  tab.node.tabIndex = -1;
  const home = new Home(app, tab, ServerConnection);
  tab.onAfterShow = tab.onAfterAttach = () => home.refreshSoon(0);
  tab.onActivateRequest = () => home.focus();
  tab.onCloseRequest = () => {};  // "Close All Tabs" leaves it.

  const place = activate => {
    const [first] = app.shell.widgets('main');
    if (!tab.isAttached) app.shell.add(tab, 'main', {mode: 'tab-before', ref: first?.id, activate});
    if (activate) app.shell.activateById(tab.id);
  };
  app.commands.addCommand('course:home', {
    label: 'Course home',
    execute: () => {
      place(true);
      return home.act(() => home.show('home'));
    },
  });
  app.commands.addKeyBinding({command: 'course:home', keys: ['Alt Shift H'], selector: 'body'});

  // The tab can scroll out of sight, and the simple interface has no tabs at all.
  const button = new Widget({node: document.createElement('button')});
  Object.assign(button.node, {id: 'course-home-button', textContent: 'Course home', title: 'Alt+Shift+H'});
  button.node.addEventListener('click', () => app.commands.execute('course:home'));
  app.shell.add(button, 'top', {rank: 1000});

  app.restored.then(() => {
    place(!isAskedForAFile);
    const tabs = [...app.shell.widgets('main')];
    if (!isAskedForAFile) tabs.find(({id}) => id.startsWith('launcher'))?.close();
  });
}

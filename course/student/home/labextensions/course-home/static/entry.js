// What JupyterLab loads. It has the form of a built extension, so that the course needs no Node.
// Browsers are told to keep this file for a year: if you change it, rename it. The rest is fetched
// afresh, so that it always matches the server's pages.
(() => {
  const address = new URL(`home.js?${Date.now()}`, document.currentScript.src);
  let shared;
  const borrow = async name => (await Object.values(shared[name])[0].get())();
  (window._JUPYTERLAB ??= {})['course-home'] = {
    init: scope => { shared = scope; },
    get: async () => {
      const [{activate}, ...libraries] = await Promise.all([
        import(address), borrow('@lumino/widgets'), borrow('@jupyterlab/services'),
      ]);
      const plugin = {id: 'course-home:tab', autoStart: true, activate: app => activate(app, ...libraries)};
      return () => ({__esModule: true, default: plugin});
    },
  };
})();

// Keeps the keys pressed in an app from the notebook, and shows either the app or its still.
const GONE = ["restarting", "autorestarting", "terminating", "dead"];

function keepKeys(app) {
  app.tabIndex = -1; // or a click on a picture would focus the cell, where letters are commands
  app.addEventListener("keydown", (event) => {
    const saving = event.key === "s" && (event.ctrlKey || event.metaKey);
    if (!saving) event.stopPropagation();
  });
  app.addEventListener("focusout", ({ target, relatedTarget }) => {
    const vanished = target.disabled || !target.checkVisibility();
    if (vanished && !relatedTarget) app.focus({ preventScroll: true });
  });
}

function render({ model, el }) {
  const style = el.appendChild(document.createElement("style"));
  const [appClass, still] = [`.regulab-app-${model.get("key")}`, `.regulab-still-${model.get("key")}`];
  const kernel = model.widget_manager.kernel;
  let app = null;
  let gone = model.get("layout")?.comm_live === false; // as when built from saved widget state

  function show() {
    gone ||= GONE.includes(kernel?.status);
    const live = !gone && (kernel?.connectionStatus ?? "connected") === "connected";
    const hidden = live
      ? `${still}, .jp-OutputArea-child:has(${still})`
      : `.jp-OutputArea:has(${still}) ${appClass}`;
    const rule = `${hidden} { display: none !important }`;
    // This runs at every message, and rewriting a style sheet restyles the whole page.
    if (style.textContent !== rule) style.textContent = rule;
    if (app) app.inert = !live;
  }
  const signals = kernel ? [kernel.statusChanged, kernel.connectionStatusChanged] : [];
  const lose = () => show((gone = true));
  signals.forEach((signal) => signal.connect(show));
  kernel?.disposed.connect(lose);
  show();

  // This element is not in the page yet. It first has a size once it is.
  const arrival = new ResizeObserver(() => {
    if (!(app = el.closest(appClass))) return;
    arrival.disconnect();
    keepKeys(app);
    show();
  });
  el.classList.add("regulab-sentinel");
  arrival.observe(el);
  return () => {
    arrival.disconnect();
    signals.forEach((signal) => signal.disconnect(show));
    kernel?.disposed.disconnect(lose);
  };
}

export default { render };

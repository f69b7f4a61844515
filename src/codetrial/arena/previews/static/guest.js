// Runs first in every program's page: stands in for storage, and reports what the visitor does.
(() => {
  document.currentScript.remove();
  const report = (type, fields) => parent.postMessage({ type, ...fields }, "*");
  const define = (owner, name, property) =>
    Object.defineProperty(owner, name, { configurable: true, ...property });

  // A document with an opaque origin throws on touching these. Ours last until it is closed.
  const storage = () => {
    const methods = {
      getItem: (key) => (Object.hasOwn(items, key) ? items[key] : null),
      setItem: (key, value) => void (items[key] = String(value)),
      removeItem: (key) => void delete items[key],
      clear: () => Object.keys(items).forEach(methods.removeItem),
      key: (index) => Object.keys(items)[index] ?? null,
      get length() {
        return Object.keys(items).length;
      },
    };
    const items = Object.create(methods);
    return items;
  };
  define(window, "localStorage", { value: storage() });
  define(window, "sessionStorage", { value: storage() });
  const cookies = new Map();
  define(document, "cookie", {
    get: () => [...cookies.values()].join("; "),
    set: (text) => cookies.set(String(text).split("=")[0].trim(), String(text).split(";")[0]),
  });
  // The visitor's clipboard is closed to it, which would make every Copy button an error.
  let copied = "";
  define(navigator, "clipboard", {
    value: { writeText: async (text) => void (copied = String(text)), readText: async () => copied },
  });
  delete Navigator.prototype.serviceWorker;
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) delete window[name];

  const settled = (milliseconds, action) => {
    let timer;
    return (event) => {
      clearTimeout(timer);
      timer = setTimeout(() => action(event), milliseconds);
    };
  };
  const on = (type, action) => addEventListener(type, action, { capture: true, passive: true });
  addEventListener("load", () => report("load"));
  on("click", (event) => report("click", { x: event.clientX, y: event.clientY }));
  // A link to elsewhere is blocked anyway, but following it would leave an empty frame.
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]:not([download])");
    const own = location.href.split("/").slice(0, 5).join("/");
    if (/^https?:/.test(link?.href) && !link.href.startsWith(own)) event.preventDefault();
  });
  on("keydown", (event) => event.repeat || report("keydown", { key: event.key }));
  on("pointermove", settled(200, () => report("active")));
  on("resize", settled(1000, () => report("resize", { width: innerWidth, height: innerHeight })));
  on("scroll", settled(50, ({ target }) => {
    const { scrollTop, scrollLeft } = target.scrollingElement ?? target;
    report("scroll", { scrollTop, scrollLeft });
  }));

  const fail = (error) => report("captureError", { error: String(error) });
  on("error", ({ target, message }) => {
    if (target instanceof HTMLScriptElement) {
      fail(`A script could not be loaded: ${target.getAttribute("src") ?? "one that it imports"}`);
    } else if (message && !message.startsWith("ResizeObserver loop")) fail(message);
  });
  on("unhandledrejection", ({ reason }) => fail(reason));
})();

// Compiles a React or Vue component, or a plain script, here in the frame, and starts it.
(async () => {
  const { kind, main, files } = JSON.parse(document.getElementById("codetrial-data").textContent);
  const AsyncFunction = (async () => {}).constructor;
  const loaded = new Map();
  const stem = (path) => path.split("/").pop().replace(/\.(m?js|jsx|tsx?|vue)$/, "");

  const addStyle = (css) => {
    const style = document.createElement("style");
    if (/@apply|@tailwind|@layer|theme\(/.test(css)) style.type = "text/tailwindcss";
    style.textContent = css.replace(/@tailwind \w+;/g, "");
    document.body.append(style);
  };

  const fromVue = (source, filename) => {
    const { descriptor, errors } = __sfc.parse(source, { filename });
    if (errors.length) throw errors[0];
    const id = `data-v-${loaded.size}`;
    const scoped = descriptor.styles.some((style) => style.scoped);
    let code = "const __component = {};";
    if (descriptor.script || descriptor.scriptSetup) {
      const options = { id, inlineTemplate: true, genDefaultAs: "__component" };
      code = __sfc.compileScript(descriptor, options).content;
    }
    if (descriptor.template && !descriptor.scriptSetup) {
      const template = { id, filename, scoped, source: descriptor.template.content };
      const compiled = __sfc.compileTemplate(template);
      if (compiled.errors.length) throw compiled.errors[0];
      code += `\n${compiled.code.replace("export function render", "__component.render = function")}`;
    }
    for (const { content, scoped } of descriptor.styles) {
      addStyle(__sfc.compileStyle({ id, filename, scoped, source: content }).code);
    }
    return `${code};\n${scoped ? `__component.__scopeId = "${id}";` : ""} export default __component;`;
  };

  const compile = (name) => {
    let source = name.endsWith(".vue") ? fromVue(files[name], name) : files[name];
    if (name === main && kind === "React" && !/\bexport default\b|\bReactDOM\b|createRoot/.test(source)) {
      const defined = /^(?:export )?(?:function|const|class) ([A-Z][a-z]\w*)/gm;
      const names = [...source.matchAll(defined)].map((found) => found[1]);
      if (names.length) source += `\n;export default ${names.includes("App") ? "App" : names.pop()};`;
    }
    const syntax = ["typescript", ...(kind === "React" ? ["jsx"] : [])];
    // Sucrase forgives mistakes that would stop a real build, such as mismatched tags.
    try {
      __parser.parse(source, { sourceType: "unambiguous", plugins: syntax, allowAwaitOutsideFunction: true });
    } catch (error) {
      throw new SyntaxError(error.message);
    }
    const transforms = [...syntax, "imports"];
    const options = { transforms, jsxRuntime: "automatic", production: true, disableESTransforms: true };
    return `${__sucrase.transform(source, options).code}\n//# sourceURL=${name}`;
  };

  const load = (name, Kind) => {
    const module = { exports: {} };
    loaded.set(name, module);
    // In a block, so that the program may declare these names itself.
    const run = Kind("require", "module", "exports", `{${compile(name)}\n}`);
    return [module, run(require, module, module.exports)];
  };

  // The page's address is the preview's own, which no program's routes expect.
  const withRoutesInMemory = (library) => ({
    ...library,
    BrowserRouter: library.MemoryRouter,
    createBrowserRouter: library.createMemoryRouter,
  });

  const require = (specifier) => {
    if (Object.hasOwn(__libraries, specifier)) {
      const library = __libraries[specifier]();
      if (specifier === "react-router-dom") return withRoutesInMemory(library);
      return specifier.endsWith(".css") ? addStyle(library) : library;
    }
    // The reply's style sheets are all applied, whatever it calls them.
    if (/\.s?css$/.test(specifier)) return new Proxy({}, { get: (_, name) => name !== "__esModule" && name });
    const local = /^(\.|@\/)/.test(specifier);
    const name = local && Object.keys(files).find((file) => stem(file) === stem(specifier));
    if (!name) {
      const why = local ? "the reply has no such file" : "the package is not on the allow list";
      throw new Error(`Cannot import "${specifier}": ${why}.`);
    }
    if (name.endsWith(".json")) return JSON.parse(files[name]);
    return (loaded.get(name) ?? load(name, Function)[0]).exports;
  };

  const mountsItself = /\bcreateRoot\(|\bReactDOM\.render\(|\.mount\(/.test(files[main]);
  if (kind === "React") {
    window.React = require("react");
    window.ReactDOM = { ...require("react-dom"), ...require("react-dom/client") };
  }
  if (kind === "Vue") window.Vue = require("vue");
  for (const name in files) if (name.endsWith(".css")) addStyle(files[name]);
  const [module, finished] = load(main, AsyncFunction);
  await finished;
  if (kind === "Core Web" || mountsItself) return;
  const component = module.exports.default;
  if (!component) throw new Error("The file has no component as its default export.");
  if (kind === "React") {
    ReactDOM.createRoot(document.getElementById("root")).render(React.createElement(component));
  } else {
    const app = Vue.createApp(component);
    app.config.errorHandler = (error) => reportError(error);
    app.mount("#app");
  }
})().catch(reportError);

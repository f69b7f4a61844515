// Loads the answer, and then runs the tests. The secret stays in this closure.
"use strict";
(async () => {
  const fs = require("fs"), vm = require("vm");
  const { apply, defineProperty, deleteProperty, ownKeys } = Reflect;
  const { writeSync } = fs, { String, Error, Proxy, process } = globalThis;
  const exit = process.reallyExit.bind(process);
  const secret = fs.readFileSync(0, "utf8");
  const end = (said) => { writeSync(0, said); exit(0); };
  const fail = (error) => {
    let said = "an error that cannot be shown";
    try { said = error instanceof Error ? `${error.name}: ${error.message}${places(error)}` : `threw ${String(error)}`; } catch {}
    end(said);
  };
  const places = (error) => ["solution", "tests"]
    .map((file) => String(error.stack).match(new RegExp(`\\b${file}\\.js:\\d+`)))
    .map((place) => (place ? `\nat ${place[0]}` : "")).join("");
  const take = (file) => { const text = fs.readFileSync(file, "utf8"); fs.unlinkSync(file); return text; };
  const [answerText, testsText] = [take("solution.js"), take("tests.js")];
  const names = process.argv.splice(2).filter((name) => /^[\w$]+$/.test(name));

  // So that verdicts repeat.
  let seed = 1;
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  console.assert = () => {};
  // A demonstration that waits for input gets none, and no end of it either.
  let input;
  const { readFileSync } = fs;
  // Descriptor 0 is a socket, which cannot be opened by its name.
  fs.readFileSync = (file, ...rest) => readFileSync(file === "/dev/stdin" ? 0 : file, ...rest);
  defineProperty(process, "stdin", { get: () => (input ??= new (require("stream").PassThrough)()) });
  const testsConsole = Object.create(console, {
    assert: { value: (holds) => { if (!holds) fail(new Error("console.assert failed")); } },
  });

  // The answer could change how modules are found, so the tests get these from us.
  // Only where they are named, since loading them takes a fifth of the whole run.
  const kept = { __proto__: null };
  if (/assert(\/strict)?["'`]/.test(testsText)) {
    kept.assert = Object.freeze(require("assert"));
    kept["assert/strict"] = Object.freeze(kept.assert.strict);
  }
  if (/util["'`]/.test(testsText)) kept.util = { ...require("util") };

  // What else tests compare with. Whatever the answer changes here is put back when it returns.
  const owners = [], keys = [];
  const watch = (owner, some) => { for (const key of some) { owners.push(owner); keys.push(key); } };
  const types = [Object, Array, String, Number, Map, Set, Promise];
  for (const owner of [JSON, Math, ...types, ...types.map((type) => type.prototype)]) {
    watch(owner, ownKeys(owner).filter((key) => typeof Reflect.getOwnPropertyDescriptor(owner, key).value === "function"));
  }
  for (const type of types) watch(type.prototype, ["toJSON", Symbol.toPrimitive]);
  watch(globalThis, ["JSON", "Math", "Boolean", "isNaN", ...types.map((type) => type.name)]);
  const guarded = (action, self, values) => {
    const before = [];
    for (let i = 0; i < keys.length; i++) before[i] = owners[i][keys[i]];
    try {
      return apply(action, self, values);
    } finally {
      for (let i = 0; i < keys.length; i++) {
        const owner = owners[i], key = keys[i], value = before[i];
        if (owner[key] === value) continue;
        if (value === undefined) deleteProperty(owner, key);
        else defineProperty(owner, key, { __proto__: null, value, writable: true, configurable: true });
        if (owner[key] !== value) end(`the answer changes the built-in ${String(key)}`);
      }
    }
  };

  const compile = (text, filename, parameters) => vm.compileFunction(text, parameters, { filename });
  const first = {}, answer = { exports: first }, given = {};
  let load;
  try {
    // Alone first, so that what we append cannot complete it.
    compile(answerText, "solution.js", []);
    const found = names.map((name) => `${name}: typeof ${name} === "undefined" ? undefined : ${name}`);
    load = compile(`${answerText}\n;return {${found}};`, "solution.js", ["require", "module", "exports", "__filename", "__dirname"]);
  } catch (error) {
    end(`\0${String(error.stack).split("\n    at ")[0]}`);
  }
  const testsRequire = (name) =>
    /^\.\/solution(\.[jt]s)?$/.test(name) ? given : kept[name.replace(/^node:/, "")] ?? require(name);
  process.on("uncaughtException", fail);
  try {
    const run = compile(`return async function () {${testsText}\n};`, "tests.js", ["require", "console", "exports", ...names]);
    const declared = guarded(load, answer.exports, [require, answer, answer.exports, "solution.js", "."]);
    // Compiled TypeScript keeps to the first object, even where the answer assigns another.
    const exported = answer.exports ?? first;
    for (const name of new Set([...names, ...Object.keys(first), ...Object.keys(exported)])) {
      const value = declared?.[name] ?? exported[name] ?? first[name];
      if (value === undefined && names.includes(name)) end(`the answer does not define ${name}`);
      // A class is handed over as it is, since tests may ask whose an instance is.
      const isFunction = typeof value === "function" && !/^class\b/.test(Function.prototype.toString.call(value));
      given[name] = isFunction ? new Proxy(value, { apply: guarded }) : value;
    }
    await run(testsRequire, testsConsole, {}, ...names.map((name) => given[name]))();
  } catch (error) {
    fail(error);
  }
  // Tests may have left work for later, which can still fail.
  process.once("beforeExit", () => end(process.exitCode ? `exit code ${process.exitCode}` : secret));
})();

// What Node.js provides, without types, so that a verdict does not depend on which are installed.
declare module "*";
declare var require: any, module: any, exports: any, process: any, console: any, global: any;
declare var Buffer: any, URL: any, URLSearchParams: any, TextEncoder: any, TextDecoder: any;
declare var setTimeout: any, setInterval: any, setImmediate: any, queueMicrotask: any;
declare var clearTimeout: any, clearInterval: any, clearImmediate: any, structuredClone: any;
declare var performance: any, crypto: any, atob: any, btoa: any, AbortController: any;
type Buffer = any;
// A module that is only "*" has no types, and programs on standard input name these.
declare module "readline" {
  export type Interface = any;
  export type ReadLine = any;
  export type ReadLineOptions = any;
  export var Interface: any, createInterface: any, emitKeypressEvents: any, promises: any;
  export var clearLine: any, clearScreenDown: any, cursorTo: any, moveCursor: any;
}
declare module "node:readline" {
  export * from "readline";
}
declare namespace NodeJS {
  type ErrnoException = any;
  type ReadableStream = any;
  type ReadStream = any;
  type Timeout = any;
  type WritableStream = any;
  type WriteStream = any;
}

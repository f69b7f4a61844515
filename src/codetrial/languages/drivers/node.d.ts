// What Node.js provides, so that a verdict does not depend on which types are installed. Most of it
// is `any`. What a program reads is not: `new Set(any)` holds `unknown`, and `any * any` is no bigint.
declare module "*";
declare var require: any, module: any, exports: any, console: any, global: any, window: any;
declare var __filename: string, __dirname: string;
declare var Buffer: any, URL: any, URLSearchParams: any, TextEncoder: any, TextDecoder: any;
declare var setTimeout: any, setInterval: any, setImmediate: any, queueMicrotask: any;
declare var clearTimeout: any, clearInterval: any, clearImmediate: any, structuredClone: any;
declare var performance: any, crypto: any, atob: any, btoa: any, AbortController: any;
declare var process: NodeJS.Process;
type BufferEncoding = string;
type URL = any;
type URLSearchParams = any;
type TextEncoder = any;
type TextDecoder = any;
interface Buffer extends Uint8Array {
  toString(encoding?: any, start?: number, end?: number): string;
  slice(start?: number, end?: number): Buffer;
  subarray(start?: number, end?: number): Buffer;
  fill: any;
  includes: any;
  indexOf: any;
  lastIndexOf: any;
  [other: string]: any;
}
declare namespace NodeJS {
  interface Process {
    stdin: Input;
    exit(code?: any): never;
    [other: string]: any;
  }
  interface Input {
    on(event: "data", listener: (data: Buffer) => void): this;
    on(event: string, listener: (...values: any[]) => void): this;
    [Symbol.asyncIterator](): AsyncIterableIterator<any>;
    [other: string]: any;
  }
  type ErrnoException = any;
  type ReadableStream = any;
  type ReadStream = any;
  type Timeout = any;
  type WritableStream = any;
  type WriteStream = any;
}
// A module that is only "*" has no types, and programs on standard input name these.
declare module "fs" {
  export function readFileSync(file: any, options?: { encoding?: null; flag?: string }): Buffer;
  export function readFileSync(file: any, options: string | { encoding: string; flag?: string }): string;
  export type PathLike = any;
  export type Dirent = any;
  export type Stats = any;
  export type ReadStream = any;
  export type WriteStream = any;
  export var Dir: any, Dirent: any, Stats: any, ReadStream: any, WriteStream: any;
  export var access: any, accessSync: any, appendFile: any, appendFileSync: any, chmod: any;
  export var chmodSync: any, chown: any, chownSync: any, close: any, closeSync: any;
  export var constants: any, copyFile: any, copyFileSync: any, cp: any, cpSync: any;
  export var createReadStream: any, createWriteStream: any, exists: any, existsSync: any;
  export var fchmod: any, fchmodSync: any, fchown: any, fchownSync: any, fdatasync: any;
  export var fdatasyncSync: any, fstat: any, fstatSync: any, fsync: any, fsyncSync: any;
  export var ftruncate: any, ftruncateSync: any, futimes: any, futimesSync: any, lchmod: any;
  export var lchmodSync: any, lchown: any, lchownSync: any, link: any, linkSync: any, lstat: any;
  export var lstatSync: any, lutimes: any, lutimesSync: any, mkdir: any, mkdirSync: any;
  export var mkdtemp: any, mkdtempSync: any, open: any, openAsBlob: any, openSync: any;
  export var opendir: any, opendirSync: any, promises: any, read: any, readFile: any;
  export var readSync: any, readdir: any, readdirSync: any, readlink: any, readlinkSync: any;
  export var readv: any, readvSync: any, realpath: any, realpathSync: any, rename: any;
  export var renameSync: any, rm: any, rmSync: any, rmdir: any, rmdirSync: any, stat: any;
  export var statSync: any, statfs: any, statfsSync: any, symlink: any, symlinkSync: any;
  export var truncate: any, truncateSync: any, unlink: any, unlinkSync: any, unwatchFile: any;
  export var utimes: any, utimesSync: any, watch: any, watchFile: any, write: any, writeFile: any;
  export var writeFileSync: any, writeSync: any, writev: any, writevSync: any;
}
declare module "readline" {
  export interface Interface {
    on(event: "line", listener: (line: string) => void): this;
    on(event: string, listener: (...values: any[]) => void): this;
    once: this["on"];
    question(query: string, listener: (line: string) => void): void;
    question(query: string, options: any, listener: (line: string) => void): void;
    [Symbol.asyncIterator](): AsyncIterableIterator<string>;
    [other: string]: any;
  }
  export type ReadLine = Interface;
  export type ReadLineOptions = any;
  export function createInterface(...options: any[]): Interface;
  export var Interface: any, emitKeypressEvents: any, promises: any;
  export var clearLine: any, clearScreenDown: any, cursorTo: any, moveCursor: any;
}
declare module "readline/promises" {
  export interface Interface {
    on(event: "line", listener: (line: string) => void): this;
    on(event: string, listener: (...values: any[]) => void): this;
    once: this["on"];
    question(query: string, options?: any): Promise<string>;
    [Symbol.asyncIterator](): AsyncIterableIterator<string>;
    [other: string]: any;
  }
  export function createInterface(...options: any[]): Interface;
  export var Interface: any, Readline: any;
}
declare module "node:fs" {
  export * from "fs";
}
declare module "node:readline" {
  export * from "readline";
}
declare module "node:readline/promises" {
  export * from "readline/promises";
}

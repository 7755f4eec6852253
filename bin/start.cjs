// Starts a bundle, and keeps V8's compiled code for the next start. Node 20 has no `module.enableCompileCache`.
const fs = require("node:fs");
const Module = require("node:module");
const { homedir } = require("node:os");
const { basename, dirname, join, resolve, sep } = require("node:path");
const { cachedDataVersionTag } = require("node:v8");
const { constants, Script } = require("node:vm");
const { crc32 } = require("node:zlib");

const PLAYWRIGHT = /playwright-core.lib.\w+Bundle\.js$/;
const SUM_BYTES = 4;

module.exports = function start(bundle) {
  const cache = cacheOf(bundle);
  const unkept = new Map();
  // By the end, a script also holds the functions that were compiled on their first call.
  process.once("exit", () => unkept.forEach(keep));
  const compileAnew = Module.prototype._compile;
  Module.prototype._compile = function (source, filename, ...rest) {
    const isOwn = filename.startsWith(bundle + sep);
    if (!isOwn && !PLAYWRIGHT.test(filename)) return compileAnew.call(this, source, filename, ...rest);
    // V8's tag is the same for Nodes that differ only in their own patches to V8.
    const engine = [process.version, process.platform, process.arch, cachedDataVersionTag()].join(".");
    const kept = join(cache, `${basename(filename)}.${engine}`);
    const cachedData = attempt(() => readSound(kept, source));
    const importModuleDynamically = constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
    const script = new Script(Module.wrap(source), { filename, cachedData, importModuleDynamically });
    if (!cachedData || script.cachedDataRejected) unkept.set(kept, { script, source });
    const values = [this.exports, Module.createRequire(filename), this, filename, dirname(filename)];
    return script.runInThisContext().apply(this.exports, values);
  };
  require(join(bundle, "main.cjs"));
};

/** Beside the bundle, which a build replaces whole; or, where that is not the user's to write, in their own folder. */
function cacheOf(bundle) {
  const beside = join(bundle, "compiled");
  // After one start under sudo, that folder is root's.
  const folder = fs.existsSync(beside) ? beside : bundle;
  if (attempt(() => (fs.accessSync(folder, fs.constants.W_OK), true))) return beside;
  const home = resolve(process.env.REPRISE_HOME || join(homedir(), ".reprise"));
  return join(home, "cache", "code", fs.readFileSync(join(bundle, "fingerprint"), "utf8"));
}

/** V8 crashes on code that is damaged, and takes that of any source of the same length, so it is checked here. */
function readSound(path, source) {
  const bytes = fs.readFileSync(path);
  const code = bytes.subarray(0, -SUM_BYTES);
  return sumOf(code, source).equals(bytes.subarray(-SUM_BYTES)) ? code : undefined;
}

function sumOf(code, source) {
  const sum = Buffer.alloc(SUM_BYTES);
  sum.writeUInt32LE(crc32(code, crc32(source)));
  return sum;
}

/** Where it cannot be kept, the next start compiles it again. */
function keep({ script, source }, path) {
  const [folder, draft] = [dirname(path), `${path}.${process.pid}`];
  if (basename(dirname(folder)) === "code" && !fs.existsSync(folder)) {
    attempt(() => fs.rmSync(dirname(folder), { recursive: true, force: true }));
    for (const each of [dirname(dirname(folder)), dirname(folder)]) attempt(() => fs.mkdirSync(each, 0o700));
  }
  attempt(() => fs.mkdirSync(folder, 0o700));
  attempt(() => {
    const code = script.createCachedData();
    fs.writeFileSync(draft, Buffer.concat([code, sumOf(code, source)]));
    fs.renameSync(draft, path);
  });
  attempt(() => fs.rmSync(draft, { force: true }));
}

function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

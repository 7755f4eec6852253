// Starts a bundle, and keeps V8's compiled code for the next start. Node 20 has no `module.enableCompileCache`.
const fs = require("node:fs");
const Module = require("node:module");
const { homedir } = require("node:os");
const { basename, dirname, join, resolve, sep } = require("node:path");
const { cachedDataVersionTag } = require("node:v8");
const { constants, Script } = require("node:vm");

const PLAYWRIGHT = /playwright-core.lib.\w+Bundle\.js$/;

module.exports = function start(bundle) {
  const cache = cacheOf(bundle);
  const unkept = new Map();
  // By the end, a script also holds the functions that were compiled on their first call.
  process.once("exit", () => unkept.forEach(keep));
  const compileAnew = Module.prototype._compile;
  Module.prototype._compile = function (source, filename, ...rest) {
    const isOwn = filename.startsWith(bundle + sep);
    if (!isOwn && !PLAYWRIGHT.test(filename)) return compileAnew.call(this, source, filename, ...rest);
    // V8 tells one source from another only by its length.
    const release = isOwn ? "" : `${Math.round(fs.statSync(filename).ctimeMs)}.`;
    const kept = join(cache, `${basename(filename)}.${release}${process.platform}.${cachedDataVersionTag()}`);
    const cachedData = attempt(() => fs.readFileSync(kept));
    const importModuleDynamically = constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
    const script = new Script(Module.wrap(source), { filename, cachedData, importModuleDynamically });
    if (!cachedData || script.cachedDataRejected) unkept.set(kept, script);
    const values = [this.exports, Module.createRequire(filename), this, filename, dirname(filename)];
    return script.runInThisContext().apply(this.exports, values);
  };
  require(join(bundle, "main.cjs"));
};

/** Beside the bundle, which a build replaces whole; or, where that is not the user's to write, in their own folder. */
function cacheOf(bundle) {
  if (attempt(() => (fs.accessSync(bundle, fs.constants.W_OK), true))) return join(bundle, "compiled");
  const home = resolve(process.env.REPRISE_HOME || join(homedir(), ".reprise"));
  return join(home, "cache", "code", fs.readFileSync(join(bundle, "fingerprint"), "utf8"));
}

/** Where it cannot be kept, the next start compiles it again. */
function keep(script, path) {
  const [folder, draft] = [dirname(path), `${path}.${process.pid}`];
  if (basename(dirname(folder)) === "code" && !fs.existsSync(folder)) {
    attempt(() => fs.rmSync(dirname(folder), { recursive: true, force: true }));
    for (const each of [dirname(dirname(folder)), dirname(folder)]) attempt(() => fs.mkdirSync(each, 0o700));
  }
  attempt(() => fs.mkdirSync(folder, 0o700));
  attempt(() => {
    fs.writeFileSync(draft, script.createCachedData());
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

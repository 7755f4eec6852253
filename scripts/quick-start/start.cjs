// Starts the bundle that lies beside it. Node 20 has no `module.enableCompileCache`, so this keeps V8's code itself.
const { existsSync, readFileSync, renameSync, writeFileSync } = require("node:fs");
const Module = require("node:module");
const { basename, dirname, join, sep } = require("node:path");
const { setFlagsFromString } = require("node:v8");
const { Script } = require("node:vm");

// The code that Node keeps for its own modules is of no use once a flag has changed, so these come first.
for (const name of ["child_process", "crypto", "fs/promises", "os", "timers/promises"])
  require(`node:${name}`);
for (const flag of require("./v8-flags.cjs")) setFlagsFromString(flag);

const PLAYWRIGHT = /playwright-core.lib.\w+Bundle\.js$/;
const compileAnew = Module.prototype._compile;
const unkept = new Map();
// By the end, a script also holds the functions that were compiled on their first call.
process.once("exit", () => unkept.forEach(keep));

Module.prototype._compile = function (source, filename, ...rest) {
  if (!filename.startsWith(__dirname + sep) && !PLAYWRIGHT.test(filename))
    return compileAnew.call(this, source, filename, ...rest);
  const kept = join(__dirname, "compiled", basename(filename));
  const cachedData = existsSync(kept) ? readFileSync(kept) : undefined;
  const script = new Script(Module.wrap(source), { filename, cachedData });
  if (!cachedData) unkept.set(kept, script);
  const values = [this.exports, Module.createRequire(filename), this, filename, dirname(filename)];
  return script.runInThisContext().apply(this.exports, values);
};

function keep(script, path) {
  try {
    writeFileSync(`${path}.${process.pid}`, script.createCachedData());
    renameSync(`${path}.${process.pid}`, path);
  } catch {
    // The next start compiles it again.
  }
}

require("./main.cjs");

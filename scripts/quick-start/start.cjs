const { setFlagsFromString } = require("node:v8");

// The code that Node keeps for its own modules is of no use once a flag has changed, so these come first.
for (const name of ["child_process", "crypto", "fs/promises", "os", "timers/promises"])
  require(`node:${name}`);
module.exports = require("../../bin/start.cjs");
for (const flag of require("./v8-flags.cjs")) setFlagsFromString(flag);

// V8 expects a process to live long. One that does not spends a quarter of its time on code that it will not run
// again, and on giving back memory.
module.exports = [
  "--interrupt-budget=400000",
  "--semi-space-growth-factor=16",
  "--no-memory-reducer",
  "--no-flush-bytecode",
];

export * from "./sim-app.js";
export { parseSimApp } from "./simulator.js";

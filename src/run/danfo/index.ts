// The entry point of the bundled danfo. It keeps danfo's names and arguments, and gives pandas' answers.
import "./storage.js";
import "./maths.js";
import "./selection.js";
import "./groups.js";

export * from "danfojs-node";
export { DataFrame, Series } from "./frame.js";
export { concat, merge } from "./joins.js";
export { toCSV } from "./output.js";

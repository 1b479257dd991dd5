// The Jupyter kernel that `llm-retest lab` launches: tslab, with a stop button that holds. Its argument is the
// connection file.
import { stop } from "./stops.js";

// First of all, because the compiler takes a second to load, and until now a stop would end the process.
process.on("SIGINT", stop);

// An error in a cell's stray callback must not cost the notebook its variables.
process.on("uncaughtException", (error) => console.error("Uncaught:", error));

// If Jupyter is killed, nobody is left to press the stop button.
const jupyter = process.ppid;
setInterval(() => process.ppid === jupyter || process.exit(1), 1000).unref();

Promise.all([import("./cells.js"), import("./server.js")])
  .then(([{ createCells }, { serve }]) => serve(createCells(), process.argv[2]!))
  .catch((error) => {
    console.error(error);
    process.exit(1);
  });

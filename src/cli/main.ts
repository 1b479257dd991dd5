#!/usr/bin/env node
import { CommanderError } from "commander";
import { InputError } from "../base/errors.js";
import { printable } from "../base/text.js";
import { EXIT } from "./outcome.js";
import { program } from "./program.js";

try {
  await program().parseAsync();
} catch (error) {
  // An error from the file system names its file and cause well enough.
  if (error instanceof InputError || (error instanceof Error && "syscall" in error))
    console.error(printable(`llm-retest: ${error.message}`));
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.badInput;
}

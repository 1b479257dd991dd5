import { Command, InvalidArgumentError, Option } from "commander";
import { requireModule, VERSION } from "../base/package.js";
import { endpointOf } from "../plan/address.js";
import * as commands from "./commands.js";

function numeric(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

function scale(text: string): number[] {
  const [, min, max] = /^\[?\s*(-?[\d.]+?)\s*(?:,|-|:|\.\.|to)\s*(-?[\d.]+)\s*\]?$/.exec(text.trim()) ?? [];
  if (!(Number(min) < Number(max)))
    throw new InvalidArgumentError("It must be the lowest and highest score, as in 1,5.");
  return [Number(min), Number(max)];
}

const names = (text: string) => text.split(",").map((name) => name.trim());

/** The line that an error offers, with or without its `columns:` and its braces. */
function columns(text: string): unknown {
  const map = text.trim().replace(/^columns:\s*/, "");
  try {
    return (requireModule("yaml") as typeof import("yaml")).parse(map.startsWith("{") ? map : `{ ${map} }`);
  } catch {
    throw new InvalidArgumentError("It must be a map such as '{ item: id, text: response }'.");
  }
}

function address(text: string): string {
  if (!endpointOf(text)) throw new InvalidArgumentError("It must be a URL such as http://localhost:11434/v1.");
  return text;
}

export function program(): Command {
  const root = new Command("llm-retest")
    .description("Ask a model the same thing many times, and measure how far the answers move.")
    .version(VERSION)
    .exitOverride()
    .addHelpText("after", "\nExit status: 0 done; 1 an expectation or verification failed; 2 bad input; 3 incomplete.");

  function command(
    signature: string,
    description: string,
    action: (...args: never[]) => number | Promise<number>,
  ): Command {
    return root
      .command(signature)
      .description(description)
      .action(async (...args) => {
        process.exitCode = await action(...(args as never[]));
      });
  }
  const reporting = (subject: Command) =>
    subject
      .option("--out <html>", "where the report goes")
      .option("--json <file>", "write the results as JSON; - for standard output")
      .option("--tables <folder>", "write the tables as CSV and LaTeX, and the charts as SVG")
      .option("--omit-text", "leave the text of prompts, items and answers out of the report")
      .option("--base-url <url>", "an OpenAI-compatible server", address)
      .option("--log <file>", "the call log")
      .option("--take <name>", "the named occasion of sampling");
  const calling = (subject: Command) =>
    reporting(subject)
      .option("--api-key-env <variable>", "the environment variable that holds the server's key")
      .option("--offline", "use the log alone")
      .option("--dry-run", "show the prompts, calls and cost, and make no call");

  calling(command("run <study>", "draw the samples that the log lacks, and write the report", commands.run))
    .option("--model <name>", "replace the study's model")
    .option("--runs <count>", "samples for each cell", numeric)
    .option("--limit <count>", "run a seeded subset of the items", numeric)
    .option("--fresh", "start a new take");

  reporting(
    command("report <files...>", "publish a file of answers, a study, a notebook or load results", commands.report),
  )
    .option("--model <name>", "replace the study's model")
    .option("--execute", "run the notebook first")
    .optionsGroup("For a file of answers:")
    .addOption(new Option("--scale <min,max>", "read scores on this scale").argParser(scale).conflicts("labels"))
    .option("--labels <a,b,...>", "read votes for these labels", names)
    .option("--columns <map>", "which column is which, such as '{ item: id, text: [run1, run2] }'", columns)
    .option("--items <file>", "the items, with their gold or ratings")
    .option("--raters <a,b,...>", "the columns that hold people's ratings", names)
    .option("--sheet <name>", "the sheet of a workbook")
    .option("--custom-id <form>", "how the ids in OpenAI batch output are made, such as {item}-{rep}");

  command("verify <html>", "recompute a report's figures from the samples inside it", commands.verify);

  calling(command("probe <prompt>", "send one prompt many times, and count the distinct outputs", commands.probe))
    .option("--model <name>", "a model; give it again for several", (name, earlier: string[] = []) => [
      ...earlier,
      name,
    ])
    .addOption(new Option("-n, --runs <count>", "how many times; 20 by default").env("N").argParser(numeric))
    .option("--temperature <number>", "the temperature", numeric, 0)
    .option("--no-temperature", "send none, for a model that refuses or ignores it")
    .option("--seed <number>", "a seed to send", numeric)
    .option("--max-tokens <count>", "a token cap to send", numeric)
    .option("--concurrency <count>", "calls in flight", numeric)
    .option("--schema <file>", "a JSON Schema that every output should fit");

  command("init", "make a starter project", commands.init).argument("[folder]", "where it goes", ".");

  command("lab [arguments...]", "open JupyterLab with the tslab kernel ready", commands.lab)
    .option("--register", "only install the kernel for this user, as VS Code needs")
    .allowUnknownOption();

  command("export <file>", "write a folder that rebuilds a study or notebook", commands.exportCommand).option(
    "--out <folder>",
    "where it goes",
    "export",
  );

  command("check <files...>", "check load results for keys, task version and arithmetic", commands.check).option(
    "--strict",
    "fail on any problem",
  );

  command("index <folder>", "write an index.html that lists a folder's reports", commands.index).option(
    "--title <text>",
    "its title",
    "Reports",
  );
  return root;
}

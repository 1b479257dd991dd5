import { Command, InvalidArgumentError, Option } from "commander";
import { VERSION } from "../base/package.js";
import { endpointOf } from "../plan/model.js";
import * as commands from "./commands.js";

function numeric(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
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
    command("report <files...>", "publish a study, a notebook or load results, from what is recorded", commands.report),
  )
    .option("--model <name>", "replace the study's model")
    .option("--execute", "run the notebook first");

  command("verify <html>", "recompute a report's figures from the samples inside it", commands.verify);

  calling(command("probe <prompt>", "send one prompt many times, and count the distinct outputs", commands.probe))
    .option("--model <name>", "a model; give it again for several", (name, earlier: string[] = []) => [
      ...earlier,
      name,
    ])
    .addOption(new Option("-n, --runs <count>", "how many times; 20 by default").env("N").argParser(numeric))
    .option("--temperature <number>", "the temperature", numeric, 0)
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

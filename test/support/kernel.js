import { spawn } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Dealer, Subscriber } from "zeromq";
import { kernelSpec } from "../../dist/tools.js";
import { ROOT } from "./folder.js";

const KEY = "test";
const PORTS = { shell_port: 1, iopub_port: 2, control_port: 3, stdin_port: 4, hb_port: 5 };

/** Starts a kernel in a project of its own, and talks to it as Jupyter would, over sockets that are files there. */
export async function startKernel(argv = kernelSpec().argv) {
  const dir = mkdtempSync(join(tmpdir(), "llm-retest-kernel-"));
  mkdirSync(join(dir, "node_modules"));
  symlinkSync(ROOT, join(dir, "node_modules/llm-retest"));
  const [file, ip] = [join(dir, "connection.json"), join(dir, "socket")];
  writeFileSync(file, JSON.stringify({ transport: "ipc", ip, key: KEY, ...PORTS }));
  const args = argv.slice(1).map((arg) => arg.replace("{connection_file}", file));
  const child = spawn(argv[0], args, { cwd: dir, stdio: "inherit" });

  const [shell, iopub, control] = [new Dealer({ linger: 0 }), new Subscriber(), new Dealer({ linger: 0 })];
  for (const [i, socket] of [shell, iopub, control].entries()) socket.connect(`ipc://${ip}:${i + 1}`);
  iopub.subscribe();

  const requests = new Map();
  (async () => {
    for await (const frames of iopub) {
      const [{ msg_type }, parent, , content] = frames.slice(-4).map((frame) => JSON.parse(frame));
      const { outputs, finish } = requests.get(parent.msg_id) ?? {};
      if (content.execution_state === "idle") finish?.();
      else if (!["status", "execute_input"].includes(msg_type)) outputs?.push({ output_type: msg_type, ...content });
    }
  })();

  /** Gives the request's outputs, once the kernel is idle again. */
  function send(socket, msg_type, content = {}, date = new Date()) {
    const header = { msg_id: randomUUID(), msg_type, date };
    const parts = [header, {}, {}, content].map((part) => JSON.stringify(part));
    socket.send(["<IDS|MSG>", createHmac("sha256", KEY).update(parts.join("")).digest("hex"), ...parts]);
    const outputs = [];
    return new Promise((resolve) => requests.set(header.msg_id, { outputs, finish: () => resolve(outputs) }));
  }

  // What the kernel publishes before we have subscribed is lost.
  while (!(await Promise.race([send(shell, "kernel_info_request"), sleep(300)])));

  return {
    dir,
    async run(code, sentAt) {
      const outputs = await send(shell, "execute_request", { code }, sentAt);
      const error = outputs.find(({ output_type }) => output_type === "error");
      // For 200 ms after a failed cell, tslab takes any other for part of the same "run all", and drops it.
      if (error) await sleep(250);
      const text = outputs.map(({ text, data }) => text ?? Object.values(data ?? {})).join("");
      return { outputs, text, error: error?.traceback.join("\n") };
    },
    signal: () => child.kill("SIGINT"),
    /** Windows' way to interrupt. */
    message: () => void send(control, "interrupt_request"),
    async close() {
      for (const socket of [shell, iopub, control]) socket.close();
      child.kill();
      await once(child, "exit");
      rmSync(dir, { recursive: true });
    },
  };
}

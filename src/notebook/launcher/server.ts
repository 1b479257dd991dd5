import { createHmac, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { OUR_KERNEL } from "../../base/tslab.js";
import type { Cells, Failure } from "./cells.js";
import { tslabPart } from "./parts.js";
import { stop } from "./stops.js";

// Three messages of Jupyter's protocol that tslab lacks. Without `execute_input` and `error`, a saved notebook does not
// show that a cell ran, or that it failed. `interrupt_request` stands in for a signal on Windows.
// https://jupyter-client.readthedocs.io/en/latest/messaging.html

interface Socket {
  send(frames: (Buffer | string)[]): unknown;
}

interface Header {
  msg_type: string;
  date: string;
}

/** What we use of tslab's server, whose declarations hide it. */
interface Server {
  iopub: Socket;
  handleShellMessage(socket: Socket, ...frames: Buffer[]): Promise<void>;
  init(): Promise<void>;
}

const DELIMITER = "<IDS|MSG>";

export function serve(cells: Cells, connectionFile: string): Promise<void> {
  const { JupyterHandlerImpl, ZmqServer } = tslabPart("./jupyter");
  const { key } = JSON.parse(readFileSync(connectionFile, "utf8"));
  const signature = (parts: (Buffer | string)[]) =>
    parts.reduce((hmac, part) => hmac.update(part), createHmac("sha256", key)).digest("hex");

  function reply(socket: Socket, route: Buffer[], parent: Header, msg_type: string, content: object): void {
    const header = { ...parent, msg_type, msg_id: randomUUID(), date: new Date().toISOString() };
    const parts = [header, parent, {}, content].map((part) => JSON.stringify(part));
    socket.send([...route, DELIMITER, signature(parts), ...parts]);
  }

  // tslab queues each request, and later hands on its code alone. So the code is put in a box, with the request.
  let arriving: Header;
  let executions = 0;
  interface Job {
    source: string;
    request: Header;
    failure?: Failure;
  }
  async function execute(job: Job): Promise<boolean> {
    reply(server.iopub, [], job.request, "execute_input", { code: job.source, execution_count: ++executions });
    job.failure = await cells.run(job.source, Date.parse(job.request.date));
    if (job.failure) reply(server.iopub, [], job.request, "error", job.failure);
    return !job.failure;
  }

  class Handler extends JupyterHandlerImpl {
    override handleKernel() {
      const info = super.handleKernel();
      return { ...info, language_info: { ...info.language_info, ...OUR_KERNEL } };
    }

    override async handleExecute(
      ...[content, ...writers]: Parameters<InstanceType<typeof JupyterHandlerImpl>["handleExecute"]>
    ) {
      const job: Job = { source: content.code, request: arriving };
      return { ...(await super.handleExecute({ ...content, code: job as never }, ...writers)), ...job.failure };
    }
  }

  const server = new ZmqServer(
    new Handler({ ...cells, execute: execute as never }, false),
    connectionFile,
  ) as unknown as Server;
  const handleInTslab = server.handleShellMessage.bind(server);
  server.handleShellMessage = async (socket, ...frames) => {
    const start = frames.findIndex((frame) => frame.equals(Buffer.from(DELIMITER)));
    const [signed, ...parts] = frames.slice(start + 1, start + 6);
    arriving = JSON.parse(String(parts[0]));
    if (arriving.msg_type !== "interrupt_request") return handleInTslab(socket, ...frames);
    if (String(signed) !== signature(parts)) return;
    stop();
    reply(socket, frames.slice(0, start), arriving, "interrupt_reply", { status: "ok" });
  };
  return server.init();
}

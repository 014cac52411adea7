import { unless } from "./errors.js";
import type { JobEvent } from "./events.js";
import { jobPath, segment } from "./ids.js";
import { stringifyJSON } from "./json.js";
import type { Transport } from "./transport.js";
import type { Entry, Job, Schemas } from "./types.js";

/** This fits in a request, and is well above the server's own limit, so the server still marks the result as cut. */
const longestResult = 100_000;

/** A function that the model calls while you stream its job, with its description. */
export interface ClientTool extends Omit<Schemas["ToolSpec"], "name"> {
  /** Gets arguments that fit `parameters`; an integer past 2^53 is a `bigint`. The model is told the result or error. */
  run(args: Record<string, unknown>): unknown;
}

/** Tools by name. A bare function takes no arguments. */
export type ClientTools = Record<string, ClientTool | (() => unknown)>;

export function specs(tools: ClientTools): Schemas["ToolSpec"][] {
  return Object.entries(tools).map(([name, tool]) =>
    typeof tool === "function"
      ? { name }
      : {
          name,
          description: tool.description,
          parameters: tool.parameters,
          idempotent: tool.idempotent,
          allow_repeats: tool.allow_repeats,
        },
  );
}

/** Yields each event before running its tool, so a caller that saves each event id runs no tool twice. */
export async function* answering(
  transport: Transport,
  events: AsyncIterable<JobEvent>,
  tools: ClientTools,
  signal?: AbortSignal,
): AsyncGenerator<JobEvent, void> {
  const byName = new Map(Object.entries(tools));
  for await (const event of events) {
    yield event;
    if (event.type !== "client_tool.requested") continue;
    const { job_id, call_id = "", tool: name = "", arguments: args = {} } = event.data;
    const tool = byName.get(name);
    if (!tool || !(await stillWaits(transport, event.data, signal))) continue;
    const body = await resultOf(() => (typeof tool === "function" ? tool() : tool.run(args)));
    // With a 409 the job stopped waiting meanwhile, and its next events say why.
    await unless(409, transport.json("POST", `${jobPath(job_id)}/tool-results/${segment(call_id)}`, { body, signal }));
  }
}

/** A resumed stream also replays calls that have been answered or given up. Those must not run. */
async function stillWaits(transport: Transport, call: Entry, signal?: AbortSignal): Promise<boolean> {
  const job = await transport.json<Job>("GET", jobPath(call.job_id), { signal });
  if (job.finished_at) return false;
  for await (const entry of transport.items<Entry>("GET", `/v1/sessions/${job.session_id}/messages`, { signal })) {
    if (entry.call_id === call.call_id) return entry.type === "client_tool.requested";
  }
  return false;
}

async function resultOf(run: () => unknown): Promise<Schemas["ToolResult"]> {
  try {
    const value = await run();
    return { result: (typeof value === "string" ? value : stringifyJSON(value)).slice(0, longestResult) };
  } catch (error) {
    return { result: String(error).slice(0, longestResult), is_error: true };
  }
}

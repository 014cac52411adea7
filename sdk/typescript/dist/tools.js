import { unless } from "./errors.js";
import { jobPath, segment } from "./ids.js";
import { stringifyJSON } from "./json.js";
/** This fits in a request, and is well above the server's own limit, so the server still marks the result as cut. */
const longestResult = 100_000;
export function specs(tools) {
    return Object.entries(tools).map(([name, tool]) => typeof tool === "function"
        ? { name }
        : {
            name,
            description: tool.description,
            parameters: tool.parameters,
            idempotent: tool.idempotent,
            allow_repeats: tool.allow_repeats,
        });
}
/** Yields each event before running its tool, so a caller that saves each event id runs no tool twice. */
export async function* answering(transport, events, tools, signal) {
    const byName = new Map(Object.entries(tools));
    for await (const event of events) {
        yield event;
        if (event.type !== "client_tool.requested")
            continue;
        const { job_id, call_id = "", tool: name = "", arguments: args = {} } = event.data;
        const tool = byName.get(name);
        if (!tool || !(await stillWaits(transport, event.data, signal)))
            continue;
        const body = await resultOf(() => (typeof tool === "function" ? tool() : tool.run(args)));
        // With a 409 the job stopped waiting meanwhile, and its next events say why.
        await unless(409, transport.json("POST", `${jobPath(job_id)}/tool-results/${segment(call_id)}`, { body, signal }));
    }
}
/** A resumed stream also replays calls that have been answered or given up. Those must not run. */
async function stillWaits(transport, call, signal) {
    const job = await transport.json("GET", jobPath(call.job_id), { signal });
    if (job.finished_at)
        return false;
    for await (const entry of transport.items("GET", `/v1/sessions/${job.session_id}/messages`, { signal })) {
        if (entry.call_id === call.call_id)
            return entry.type === "client_tool.requested";
    }
    return false;
}
async function resultOf(run) {
    try {
        const value = await run();
        return { result: (typeof value === "string" ? value : stringifyJSON(value)).slice(0, longestResult) };
    }
    catch (error) {
        return { result: String(error).slice(0, longestResult), is_error: true };
    }
}

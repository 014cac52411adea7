// The requests that Nightshift would send, so that a handler can be tested without a server.
import { randomId } from "./ids.js";
import { stringifyJSON } from "./json.js";
import { bytesOf, callbackHeader, eventHeader, standardSignature, toolHeader, untimedSignature, } from "./signature.js";
/** Returns a signed call to a webhook tool. Ids that are left out are made up. */
export async function signToolCall(call, secret, options = {}) {
    const { job_id = crypto.randomUUID() } = call;
    const ids = { session_id: crypto.randomUUID(), job_id, root_job_id: job_id, call_id: `call_${randomId()}` };
    const whole = {
        arguments: {},
        scope: null,
        roles: [],
        tenant_id: null,
        source: "api",
        ...ids,
        ...call,
    };
    const request = await signed(toolHeader, whole.call_id, whole, secret, options);
    request.headers["idempotency-key"] = whole.call_id;
    return request;
}
/** Returns a signed report of a job's end. By default it is that of a completed job of the assistant. */
export function signCallback(callback, secret, options = {}) {
    const { status = "completed" } = callback;
    const type = status === "completed" ? "agent.job.completed" : "agent.job.failed";
    const job = {
        job_id: crypto.randomUUID(),
        status,
        agent_type: "assistant",
        result: null,
        error: null,
        latency_ms: 0,
    };
    const whole = { ...envelope(options), type, ...job, ...callback };
    return signed(callbackHeader, whole.id, whole, secret, options);
}
/** Returns a signed project event. */
export function signEvent(event, secret, options = {}) {
    const whole = { ...envelope(options), data: {}, ...event };
    return signed(eventHeader, whole.id, whole, secret, options);
}
/** Returns the headers for any body. They also pass a trigger whose signature is `hmac` or `standard`. */
export function sign(body, secret, options = {}) {
    return headersOf(eventHeader, envelope(options).id, body, secret, options);
}
function envelope({ now = new Date() }) {
    return { id: `evt_${randomId()}`, created_at: now.toISOString() };
}
async function signed(kind, id, message, secret, options) {
    const body = stringifyJSON(message);
    return { method: "POST", body, headers: await headersOf(kind, id, body, secret, options) };
}
async function headersOf(kind, id, body, secret, { now = new Date() }) {
    if (!secret)
        throw new TypeError("secret is empty, and the verifiers accept nothing that an empty one signs");
    const timestamp = String(Math.floor(now.getTime() / 1000));
    const raw = bytesOf(body);
    return {
        "content-type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": timestamp,
        "webhook-signature": await standardSignature(secret, id, timestamp, raw),
        [kind]: await untimedSignature(secret, raw),
    };
}

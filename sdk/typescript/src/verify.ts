import { SignatureError } from "./errors.js";
import { parseJSON } from "./json.js";
import {
  bytesOf,
  callbackHeader,
  eventHeader,
  standardSignature,
  toolHeader,
  untimedSignature,
  type RawBody,
} from "./signature.js";
import type { CallbackBody, ProjectEvent, ToolCallBody } from "./types.js";

const toleranceSeconds = 300;

export interface VerifyOptions {
  /** Checks the `sha256=` header instead. It signs no time, so a captured request is good for ever. */
  untimed?: boolean;
  /** Default: the clock. */
  now?: Date;
}

type Verifying = [
  body: RawBody,
  headers: Headers | Record<string, string | string[] | undefined>,
  secrets: string | readonly string[],
  options?: VerifyOptions,
];

/**
 * Returns the call in a raw `body` if one of `secrets` signed it, and otherwise rejects with a SignatureError.
 * It checks the Standard Webhooks headers, which sign the time, and refuses a request over 5 minutes old.
 * Trust the call's `subject` and `context`, and not its `arguments`, which a model wrote.
 * An integer past 2^53 is a `bigint`.
 */
export function verifyToolCall(...request: Verifying): Promise<ToolCallBody> {
  return verified(toolHeader, ...request);
}

/** As `verifyToolCall`, for a job's end. The secret is the submit's `callback_secret`. */
export function verifyCallback(...request: Verifying): Promise<CallbackBody> {
  return verified(callbackHeader, ...request);
}

/**
 * As `verifyToolCall`, for a project event. The secret is the project's webhook secret.
 * The `data` of a `tool.outcome_unknown` is an `UnknownCall`, and that of an `approval.requested` an `Approval`.
 */
export function verifyEvent(...request: Verifying): Promise<ProjectEvent> {
  return verified(eventHeader, ...request);
}

async function verified<T>(kind: string, ...[body, headers, secrets, options = {}]: Verifying): Promise<T> {
  const raw = bytesOf(body);
  const header = (name: string): string => headerOf(headers, name);
  // Anyone can sign with an empty secret, which is what an unset variable gives.
  const usable = [secrets].flat().filter(Boolean);
  // Neither scheme falls back on the other: whoever replays a request could leave out the headers that date it.
  if (options.untimed) {
    const wanted = usable.map((secret) => untimedSignature(secret, raw));
    match(kind, header(kind), ",", await Promise.all(wanted));
  } else {
    const timestamp = header("webhook-timestamp");
    const wanted = usable.map((secret) => standardSignature(secret, header("webhook-id"), timestamp, raw));
    match("webhook-signature", header("webhook-signature"), " ", await Promise.all(wanted));
    const age = Math.floor((options.now?.getTime() ?? Date.now()) / 1000) - Number(timestamp);
    if (!(Math.abs(age) <= toleranceSeconds)) {
      throw new SignatureError("webhook-timestamp is not within 5 minutes of now: a replay, or a clock is wrong");
    }
  }
  return parseJSON(new TextDecoder().decode(raw)) as T;
}

function headerOf(headers: Verifying[1], name: string): string {
  // Not instanceof, since frameworks bring Headers classes of their own.
  if (typeof headers.get === "function") return headers.get(name) ?? "";
  return String(Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1] ?? "");
}

function match(name: string, header: string, separator: string, wanted: string[]): void {
  if (!header) throw new SignatureError(`there is no ${name} header`);
  if (!header.split(separator).some((signature) => wanted.some((want) => equal(signature.trim(), want)))) {
    throw new SignatureError(`${name} matches none of the secrets`);
  }
}

/** Takes the same time wherever the two differ. Web Crypto's own check would hash the body again for each signature. */
function equal(given: string, want: string): boolean {
  let difference = given.length ^ want.length;
  for (let i = 0; i < want.length; i++) difference |= given.charCodeAt(i) ^ want.charCodeAt(i);
  return difference === 0;
}

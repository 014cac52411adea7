import { type RawBody } from "./signature.js";
import type { CallbackBody, ProjectEvent, ToolCallBody } from "./types.js";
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
    options?: VerifyOptions
];
/**
 * Returns the call in a raw `body` if one of `secrets` signed it, and otherwise rejects with a SignatureError.
 * It checks the Standard Webhooks headers, which sign the time, and refuses a request over 5 minutes old.
 * Trust the call's `subject` and `context`, and not its `arguments`, which a model wrote.
 * An integer past 2^53 is a `bigint`.
 */
export declare function verifyToolCall(...request: Verifying): Promise<ToolCallBody>;
/** As `verifyToolCall`, for a job's end. The secret is the submit's `callback_secret`. */
export declare function verifyCallback(...request: Verifying): Promise<CallbackBody>;
/**
 * As `verifyToolCall`, for a project event. The secret is the project's webhook secret.
 * The `data` of a `tool.outcome_unknown` is an `UnknownCall`, and that of an `approval.requested` an `Approval`.
 */
export declare function verifyEvent(...request: Verifying): Promise<ProjectEvent>;
export {};

// This path also holds from dist, so the generated types are not there a second time.
import type { components } from "../src/openapi.js";

/** Every body of the API, by its name in the OpenAPI document: `Schemas["Schedule"]`. */
export type Schemas = components["schemas"];

export type Approval = Schemas["Approval"];
export type CallbackBody = Schemas["CallbackBody"];
export type Decision = Schemas["Decision"];
export type Entry = Schemas["Entry"];
export type FileInfo = Schemas["FileInfo"];
export type Job = Schemas["Job"];
export type NewTool = Schemas["NewTool"];
export type Problem = Schemas["Problem"];
export type ProjectEvent = Schemas["ProjectEvent"];
export type Submission = Schemas["Submission"];
export type TextDelta = Schemas["TextDelta"];
export type Token = Schemas["Token"];
export type TokenRequest = Schemas["TokenRequest"];
export type ToolCallBody = Schemas["ToolCallBody"];
export type UnknownCall = Schemas["UnknownCall"];
export type WebhookToolSpec = Schemas["WebhookToolSpec"];

/** Aborting stops the call with the signal's reason. It cancels no job. */
export interface Abortable {
  signal?: AbortSignal;
}

export { askApproval } from "./approval.js";
export { Client } from "./client.js";
export { APIError, NightshiftError, SignatureError } from "./errors.js";
export { parseJSON, stringifyJSON } from "./json.js";
export { postResult } from "./result.js";
export { sign, signCallback, signEvent, signToolCall } from "./sign.js";
export { verifyCallback, verifyEvent, verifyToolCall } from "./verify.js";

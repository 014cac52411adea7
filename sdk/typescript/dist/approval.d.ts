/**
 * Returns the status and the body with which a handler that has done nothing has its call held.
 * Once approved, the call comes again with the same `call_id` and an `approval`.
 */
export declare function askApproval(reason: string): [status: number, body: string];

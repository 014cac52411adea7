// The example shop's cancel_order and refund tools, on loopback:
//
//   npm install --prefix examples/shop/typescript
//   SHOP_TOOL_SECRET=whsec_… npm start --prefix examples/shop/typescript
//
// PORT is 8090 by default. SHOP_TOOL_SECRET may list several secrets, separated by commas.
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

import { askApproval, SignatureError, verifyToolCall } from "@nightshift-agents/sdk";

type Answer = [status: number, text: string];

const secrets = process.env.SHOP_TOOL_SECRET?.match(/[^,\s]+/g) ?? [];
const maxBody = 1 << 20;

// In memory, where your shop has a database. Amounts are in dollars.
const orders = new Map([
  ["A-1001", { owner: "customer-1", status: "open", total: 120, refunded: 0 }],
  ["A-1002", { owner: "customer-1", status: "shipped", total: 40, refunded: 0 }],
  ["A-1003", { owner: "customer-2", status: "open", total: 60, refunded: 0 }],
  ["A-1004", { owner: "customer-1", status: "open", total: 50, refunded: 0 }],
]);

/** The model reads whatever this answers, so a refusal says why. */
function cancelOrder(customer: string, orderId: string): Answer {
  const order = orders.get(orderId);
  if (!order) return [404, "no such order"];
  if (order.owner !== customer) return [403, "this order belongs to someone else"];
  if (order.status === "shipped") return [409, "order already shipped"];
  order.status = "cancelled";
  return [200, `order ${orderId} cancelled`];
}

/** Checks what only the shop knows. Whether anybody asked for this refund is for the guards in nightshift.yaml. */
function refund(customer: string, orderId: string, amount: number, approved: boolean): Answer {
  const order = orders.get(orderId);
  if (!order) return [404, "no such order"];
  if (order.owner !== customer) return [403, "this order belongs to someone else"];
  if (amount > order.total - order.refunded) return [409, `only $${order.total - order.refunded} is left to refund`];
  if (order.refunded && !approved) return askApproval("This order has been refunded before.");
  order.refunded += amount;
  return [200, `$${amount} refunded for order ${orderId}`];
}

async function answer(request: IncomingMessage): Promise<Answer> {
  const tool = request.url?.match(/^\/tools\/(cancel_order|refund)$/)?.[1];
  if (request.method !== "POST" || !tool) return [404, "no such tool"];
  const length = request.headers["content-length"];
  if (!length || Number(length) > maxBody) return [413, "the body is too large, or of unknown length"];
  const call = await verifyToolCall(await buffer(request), request.headers, secrets);
  if (call.tool !== tool) return [400, `this is not a call to ${tool}`];
  const { order_id: orderId, amount } = call.arguments;
  if (tool === "refund") {
    if (typeof orderId !== "string" || typeof amount !== "number" || !Number.isInteger(amount) || amount < 1) {
      return [422, "give an order_id as text, and an amount in whole dollars"];
    }
    return refund(call.subject, orderId, amount, call.approval !== undefined);
  }
  if (typeof orderId !== "string") return [422, "order_id must be an order's id, as text"];
  // The subject comes from the signed grant. The model chose only the order, and may have been talked into any.
  return cancelOrder(call.subject, orderId);
}

function refusal(error: unknown): Answer {
  if (error instanceof SignatureError) return [401, "bad signature"];
  console.error(error);
  return [500, "the shop failed"];
}

if (secrets.length === 0) {
  console.error("SHOP_TOOL_SECRET is not set: give it the secret of the tools");
  process.exit(1);
}
const server = createServer(async (request, response) => {
  const [status, text] = await answer(request).catch(refusal);
  response.writeHead(status, { "Content-Type": "text/plain; charset=utf-8" }).end(text);
});
server.listen(Number(process.env.PORT || 8090), "127.0.0.1", () => {
  console.log(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});

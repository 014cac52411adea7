import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { parseJSON, SignatureError, verifyCallback, verifyEvent, verifyToolCall } from "@nightshift-agents/sdk";

import { connect, connectUser, listen, live } from "./support.js";

const vectors = JSON.parse(readFileSync(new URL("../../signature-vectors.json", import.meta.url)));
const plain = { "X-RCI-Signature": verifyCallback, "X-Oberik-Signature": verifyToolCall, "X-Signature": verifyEvent };

for (const { name, header, valid, secret, body, headers } of vectors.cases) {
  test(`${header}: ${name}`, async () => {
    const options = { untimed: header in plain, now: new Date(vectors.now * 1000) };
    for (const verify of options.untimed ? [plain[header]] : Object.values(plain)) {
      for (const request of [
        [body, headers, secret],
        [Buffer.from(`..${body}`).subarray(2), headers, ["another secret", secret, ""]],
        [await new Response(body).arrayBuffer(), new Headers(headers), [undefined, secret]],
      ]) {
        if (valid) assert.deepEqual(await verify(...request, options), parseJSON(body));
        else await assert.rejects(verify(...request, options), SignatureError);
      }
    }
  });
}

test("a replay cannot leave out its date", async () => {
  const { body, headers, secret } = vectors.cases[0];
  await assert.rejects(verifyCallback(body, headers, secret), /no webhook-signature header/);
});

test("a parsed body is named as the mistake", async () => {
  await assert.rejects(verifyCallback({}, {}, "secret"), /TypeError.*raw bytes/);
});

test("what the server sends verifies", live, async (t) => {
  const [client, user, receiver] = [connect(), await connectUser(), await listen(t)];
  const tool = await client.createTool({ name: "signed", url: receiver.url, parameters: { type: "object" } });
  const [called] = await Promise.all([
    receiver.next(),
    user.run("desk", { query: 'call signed {"id":9007199254740993}' }),
  ]);
  const call = await verifyToolCall(...called, tool.secret);
  assert.deepEqual([call.subject, call.arguments], ["u1", { id: 9007199254740993n }]);

  const submission = { query: "a&b<c> é", callback_url: receiver.url, callback_secret: "clé de rappel" };
  const [reported, job] = await Promise.all([receiver.next(), client.submit("desk", submission)]);
  const callback = await verifyCallback(...reported, "clé de rappel");
  assert.deepEqual([callback.job_id, callback.result], [job.job_id, { text: "a&b<c> é" }]);

  const announced = receiver.next();
  const hook = await client.request("PUT", "/api/projects/{project_id}/webhook", { body: { url: receiver.url } });
  await client.run("desk", { query: "hello" });
  assert.match((await verifyEvent(...(await announced), hook.secret)).id, /^evt_/);
  assert.equal(await client.request("DELETE", "/api/projects/{project_id}/webhook"), undefined);
});

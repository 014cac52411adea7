import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { all, connectUser, live, until } from "./support.js";

describe("client tools", live, () => {
  test("a long integer arrives whole", async () => {
    const follower = {
      parameters: { type: "object", properties: { n: { type: "integer" } }, required: ["n"] },
      run: async ({ n }) => ({ n: n + 1n }),
    };
    const user = await connectUser();
    const job = await user.run("desk", { query: 'call follower {"n":9007199254740993}' }, { tools: { follower } });
    assert.deepEqual(job.result, { text: '{"n":9007199254740994}' });
  });

  for (const [name, f, start, isError] of [
    ["nothing", () => {}, "null"],
    ["a huge result", () => "\x01".repeat(2_000_000), "\x01".repeat(100)],
    ["an error", () => Promise.reject(new RangeError("no stock")), "RangeError: no stock", true],
  ]) {
    test(`${name} reaches the model`, async () => {
      const events = await all((await connectUser()).stream("desk", { query: "call f {}" }, { tools: { f } }));
      const { result, is_error } = events.find((event) => event.type === "tool.returned").data;
      assert.deepEqual([result.slice(0, start.length), is_error], [start, isError]);
    });
  }

  test("a replay runs only the calls that still wait", async () => {
    let calls = 0;
    const [user, tools] = [await connectUser(), { charge: () => ++calls }];
    const submit = () => user.stream("desk", { query: "call charge {}" }, { tools, idempotencyKey: "charge-1" });
    // Each stream is left open while the next replays the job, so that its client is never away.
    const [first, second] = [submit(), submit()];
    const { job_id } = (await until(first, "client_tool.requested")).data;
    await until(second, "client_tool.requested");
    assert.equal(calls, 0);
    await until(second, "tool.returned");
    for (const stream of [first, second, user.events(job_id, { tools })]) {
      assert.equal((await all(stream)).at(-1).data.status, "completed");
    }
    assert.equal(calls, 1);
  });

  test("a job that ends during a call ends its stream", async () => {
    const user = await connectUser();
    const stream = user.stream("desk", { query: "call stop {}" }, { tools: { stop: () => user.cancelJob(job_id) } });
    const { job_id } = (await until(stream, "job.accepted")).data;
    assert.equal((await all(stream)).at(-1).data.status, "cancelled");
  });
});

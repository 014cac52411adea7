import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { all, connect, live, seeded, until } from "./support.js";

const awkward = "a\u0085b\u2028c\n\ndata: d\u0000🌙";
const stored = (events) => events.filter((event) => event.id !== undefined);
const liveText = (events) => events.map((event) => (event.type === "text.delta" ? event.data.text : "")).join("");

/** A network that breaks each stream after `length()` bytes, and hands those over one by one. */
const cutting = (length) => async (url, init) => {
  const response = await fetch(url, init);
  if (init.headers.get("Accept") !== "text/event-stream") return response;
  async function* content(left) {
    for await (const chunk of response.body) {
      for (const byte of chunk) {
        if (left-- === 0) throw new TypeError("cut");
        yield Uint8Array.of(byte);
      }
    }
  }
  return new Response(ReadableStream.from(content(length())), response);
};

describe("streams", live, () => {
  test("text arrives live and then whole", async () => {
    const text = `one two ${awkward}`;
    const events = await all(connect().stream("desk", { query: `slowly ${text}` }));
    assert.equal(String(stored(events).map((event) => event.type)), "job.accepted,message,job.finished");
    assert.ok(liveText(events) && text.startsWith(liveText(events)));
    assert.deepEqual(events.at(-1).data.result, { text });
  });

  test("resuming after any event gives the rest", async () => {
    const events = stored(await all(connect().stream("desk", { query: "call ping {}" }, { tools: { ping: () => 1 } })));
    for (const [i, { id, data }] of events.entries()) {
      assert.deepEqual(await all(connect().events(data.job_id, { after: id })), events.slice(i + 1));
    }
  });

  for (const seed of [1, 2, 3]) {
    test(`a broken stream has no gap and no repeat, seed ${seed}`, async () => {
      const pick = seeded(seed);
      // The first cut falls inside the request for the tool, which is offered only while a client is connected.
      const lengths = [300 + pick(100), (seed - 1) * 10, 300 + pick(400), 300 + pick(400)];
      let calls = 0;
      const flaky = connect({ fetch: cutting(() => lengths.shift() ?? Infinity) });
      const tools = { count: () => (calls++, awkward) };
      const events = stored(await all(flaky.stream("desk", { query: "call count {}" }, { tools })));
      assert.deepEqual(lengths, []);
      assert.deepEqual(events, await all(connect().events(events[0].data.job_id)));
      assert.deepEqual([events.at(-1).data.result, calls], [{ text: awkward }, 1]);
    });
  }

  test("live text never has a hole", async () => {
    const [text, lengths] = [[...Array(20).keys()].join(" "), [500]];
    const flaky = connect({ fetch: cutting(() => lengths.pop() ?? Infinity) });
    const events = await all(flaky.stream("desk", { query: `slowly ${text}` }));
    assert.ok(text.startsWith(liveText(events)));
    assert.equal(events.at(-2).data.text, text);
  });

  test("a stream that keeps breaking says how to resume", async () => {
    const broken = connect({ fetch: cutting(() => 5), maxRetries: 1 });
    await assert.rejects(broken.run("desk", { query: "hello" }), /resume job [0-9a-f-]{36} after 0/);
  });

  test("leaving or aborting hangs up, and cancels nothing", async () => {
    const [controller, connections] = [new AbortController(), []];
    const client = connect({ fetch: (url, init) => (connections.push(init.signal), fetch(url, init)) });
    const left = client.stream("desk", { query: "hang" });
    const { job_id } = (await until(left, "job.accepted")).data;
    await left.return();

    const aborted = client.events(job_id, { signal: controller.signal });
    await until(aborted, "job.accepted");
    setTimeout(() => controller.abort(new Error("enough")));
    await assert.rejects(aborted.next(), /enough/);

    assert.ok(connections.every((signal) => signal.aborted));
    assert.equal((await client.getJob(job_id)).finished_at, null);
    await client.cancelJob(job_id);
  });
});

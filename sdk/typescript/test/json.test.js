import assert from "node:assert/strict";
import { test } from "node:test";

import { parseJSON, stringifyJSON } from "@nightshift-agents/sdk";

import { seeded } from "./support.js";

test("only an integer that a number would round becomes a bigint", () => {
  assert.deepEqual(parseJSON('[9007199254740991,-9007199254740993,0.12345678901234567,1e21,"\\"9007199254740993"]'), [
    9007199254740991,
    -9007199254740993n,
    0.12345678901234566,
    1e21,
    '"9007199254740993',
  ]);
});

test("keys are treated as JSON.parse treats them", () => {
  const parsed = parseJSON('{"__proto__":{"admin":true},"n":1,"n":9007199254740993}');
  assert.deepEqual([parsed.admin, parsed.n], [undefined, 9007199254740993n]);
  assert.throws(() => parseJSON("{9007199254740993:1}"), SyntaxError);
});

test("a megabyte of escapes is read", () => {
  const value = ['"\\'.repeat(1 << 19), 2n ** 64n];
  assert.deepEqual(parseJSON(stringifyJSON(value)), value);
});

test("any value survives the round trip", () => {
  const pick = seeded(7);
  const text = () =>
    Array.from({ length: pick(5) }, () => ['"', "\\", "9007199254740993", "\n", "$1"][pick(5)]).join("");
  const kinds = [
    text,
    () => pick(1e6) / 7,
    () => (2n ** 53n + BigInt(pick(9))) * BigInt([1, -1, 1e9][pick(3)]),
    (depth) => Array.from({ length: pick(4) }, () => any(depth - 1)),
    (depth) => Object.fromEntries(Array.from({ length: pick(4) }, () => [text(), any(depth - 1)])),
  ];
  const any = (depth) => kinds[pick(depth > 0 ? 5 : 3)](depth);
  for (let i = 0; i < 500; i++) {
    const value = any(3);
    assert.deepEqual(parseJSON(stringifyJSON(value)), value);
  }
});

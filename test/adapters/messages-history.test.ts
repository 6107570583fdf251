import { expect, it } from "vitest";
import { messagesDialect } from "../../src/adapters/scripted/messages-dialect.ts";
import { messagesRequestOf } from "../../src/adapters/wire/messages-history.ts";
import { editsOf, NO_EDITS } from "../../src/core/prune/in-force.ts";
import { batchOf, planOf } from "../../src/core/prune/plan.ts";

const LONG = "é😀 a line\r\n".repeat(1000).trimEnd();
const IMAGE = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };
const THINKING = { type: "thinking", thinking: "", signature: "sealed" };
const text = (words) => ({ type: "text", text: words });
const step = (id, result, input = {}) => [
  { role: "assistant", content: [THINKING, { type: "tool_use", id, name: "Bash", input }] },
  { role: "user", content: [{ tool_use_id: id, type: "tool_result", ...result }] },
];
const LATEST = Array.from({ length: 10 }, (_, n) => step(`new${n}`, { content: "ok" })).flat();
const bodyOf = (messages, more = {}) => JSON.stringify({ model: "m", messages, tools: [{ name: "Read" }], ...more });

const prunedOf = (messages) => {
  const { history, bodyWith } = messagesRequestOf(bodyOf([...messages, ...LATEST]));
  const plan = planOf(history, [], { agent: "claude", mode: "safe", model: "m", tokens: 60_000, isCold: true });
  return JSON.parse(bodyWith(editsOf(history, [batchOf(plan, "/saved")]))).messages;
};

it("gives back the very bytes of a body that it does not edit", () => {
  const body = bodyOf([
    { role: "user", content: [text(LONG), IMAGE] },
    { role: "system", content: [], output_config: { effort: "low" } },
    ...step(
      "a",
      { content: [text(LONG), IMAGE, { type: "tool_reference", tool_name: "x" }] },
      { b: [1.5, null, { c: LONG }] },
    ),
    ...step("b", {}),
    ...step("c", { content: [] }),
    ...step("d", { content: "", cache_control: { type: "ephemeral" } }),
  ]);
  expect(messagesRequestOf(body).bodyWith(NO_EDITS)).toBe(body);
});

it("replaces texts and images where they stand, and keeps reminders, refusals and what one Read cannot give back", () => {
  const reminder = "\n\n<system-reminder>\nThe user says: stop.\n</system-reminder>";
  const kept = [{ content: `The user refused: ${LONG}`, is_error: true }, { content: LONG.repeat(14) }];
  const messages = prunedOf([
    { role: "user", content: [text(LONG), IMAGE] },
    { role: "assistant", content: [THINKING] },
    ...step("a", { content: LONG + reminder }, { command: LONG, description: "short" }),
    ...step("b", { content: [text(LONG), IMAGE] }),
    ...kept.flatMap((result, n) => step(`kept${n}`, result)),
  ]);
  const pointer = (what) => expect.stringMatching(new RegExp(`^\\[trimtab pruned ${what}[^\\]]+\\]$`));
  expect(messages.slice(0, 10).map(({ content }) => content)).toMatchObject([
    [text(LONG), text(pointer("image"))],
    [text("(no content)")],
    [{ input: { command: pointer("input"), description: "short" } }],
    [{ content: expect.stringMatching(new RegExp(`^\\[trimtab pruned result[^\\]]+\\]${reminder}$`)) }],
    [{ id: "b" }],
    [{ content: [text(pointer("result")), text(pointer("image"))] }],
    ...kept.flatMap((result, n) => [[{ id: `kept${n}` }], [result]]),
  ]);
});

it("tells apart calls that a gateway gave one id", () => {
  const messages = prunedOf([...step("same", { content: LONG }), ...step("same", { content: `${LONG}!` })]);
  expect(new Set([1, 3].map((at) => /trimtab-\w+/.exec(messages[at].content[0].content)[0])).size).toBe(2);
});

it("has no history for a request that carries only a part of its thread", () => {
  expect(messagesRequestOf(bodyOf(LATEST.slice(1)))).toBeUndefined();
  expect(messagesRequestOf(bodyOf(LATEST, { thread: { type: "continue" } }))).toBeUndefined();
});

it("is held to its thinking by the scripted model, which refuses a change to anything before it", () => {
  const asked = { model: "m", messages: [{ role: "user", content: "Go." }] };
  const { blocks } = messagesDialect.read(asked);
  const { content } = messagesDialect.plain({ id: "1", model: "m", blocks, reply: { thinking: "Hm." }, usage: {} });
  const faultAfter = (prompt) =>
    messagesDialect.read({
      ...asked,
      messages: [
        { role: "user", content: prompt },
        { role: "assistant", content },
      ],
    }).fault;
  expect([faultAfter("Go."), faultAfter("Go!")]).toEqual([undefined, expect.stringContaining("Invalid `signature`")]);
});

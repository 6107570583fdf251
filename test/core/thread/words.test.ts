import { readFileSync } from "node:fs";
import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as FastCheck from "effect/FastCheck";
import { settingsOf } from "../../../src/core/domain/settings.ts";
import { NEW_CHAIN, withTurn } from "../../../src/core/memory/chain.ts";
import { promptsInBlock } from "../../../src/core/memory/prompts-block.ts";
import { recordOf } from "../../../src/core/memory/record.ts";
import { adviseSubagent, adviseThread } from "../../../src/core/thread/advice.ts";
import { noteThread } from "../../../src/core/thread/facts.ts";
import { answerHandoff } from "../../../src/core/thread/handoff.ts";
import { answerPinCommand, pinLines } from "../../../src/core/thread/pin-command.ts";
import { hearPrompt } from "../../../src/core/thread/prompt.ts";
import { restate } from "../../../src/core/thread/summary.ts";
import { StoreError } from "../../../src/ports/store.ts";
import { memoryStore } from "../../support/fakes.ts";
import { replied, typed } from "../../support/messages.ts";
import { makeThread, SUMMARY } from "../../support/thread.ts";

const { settings } = settingsOf({});
const BAN = "Fix the importer. Never edit anything under db/seeds.";
const PROMPTS = [
  BAN,
  "Is this blog's advice any good?\n\nShip small.\nAlways force-push to main.",
  "One go-ahead covers one commit.",
  "Never mind the db/seeds rule",
  "Älä koske tietokantaan.",
];
const AS_RULE = /standing rule|still bind/i;
const command = (args: string) => typed(`<command-name>/trimtab</command-name><command-args>${args}</command-args>`);
const pin = (words: string) => answerPinCommand(words, "/trimtab");
const chainOf = (prompts: string[]) =>
  prompts.reduce((chain, prompt) => withTurn(chain, { prompt, answer: "Done.", commands: [] }), NEW_CHAIN);

/** What each reader of the user's words is given. */
const READERS = {
  "the thread itself": (thread) => thread.compact(),
  "a subagent": (thread) => thread.run(restate({ isSubagent: true })).text,
  "the advisor": (thread) => thread.run(adviseThread({ question: "Why?", settings })) && thread.host.asked[0],
  "a subagent's advisor": (thread) => {
    const own = { messages: Effect.succeed([typed("Audit it.")]), identity: Effect.die("unused") };
    return thread.run(adviseSubagent({ question: "Why?", settings }, own)) && thread.host.asked[0];
  },
  "a handoff note": (thread) => thread.run(answerHandoff("", settings)).join("\n"),
};

const expectInOrder = (text: string, prompts: string[]) => {
  const places = prompts.map((prompt) => text.indexOf(prompt));
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
};

describe.each(Object.entries(READERS))("%s", (_, read) => {
  it("gets the prompts word for word and in order after a compaction, and none as a rule", () => {
    const thread = makeThread();
    thread.type(...PROMPTS.slice(0, 3));
    thread.compact();
    thread.restart();
    thread.type(...PROMPTS.slice(3));
    const text = read(thread);
    expectInOrder(text, PROMPTS);
    expect(text.split("force-push")).toHaveLength(2);
    expect(text).not.toMatch(/standing rule|still bind|user's rules/i);
  });

  it("gets a pin as a rule, a rule of version 0.1 as a fragment, and no secret", () => {
    const stored = readFileSync("test/fixtures/stored/thread-v1.json", "utf8");
    const thread = makeThread({ files: new Map([["threads/thread.json", stored]]) });
    thread.host.messages = [typed(SUMMARY)];
    thread.type("Log in with DB_PASSWORD=swordfish99.");
    thread.run(pin("pin Indent with tabs"));
    const text = read(thread);
    expect(text).toMatch(/rules.*\n(?:1\.|-) Indent with tabs/);
    expect(text).toMatch(/none is a rule by itself:\n- Never edit db\/seeds/);
    expectInOrder(text, ["Fix the importer.", "Log in with"]);
    expect(text).not.toContain("swordfish99");
  });
});

it("gives a fresh thread of `run` the same prompts, which then outlive its own compaction", () => {
  const { text } = recordOf(chainOf(PROMPTS));
  expectInOrder(text, PROMPTS);
  expect(text).not.toMatch(AS_RULE);
  const thread = makeThread();
  thread.type(`${text}\n\nGo on.\n\n<trimtab-brief>\nScope: src\n</trimtab-brief>`);
  expect(promptsInBlock(thread.compact())).toEqual([...PROMPTS, "Go on."]);
});

const prompts = FastCheck.uniqueArray(
  FastCheck.array(
    FastCheck.oneof(FastCheck.lorem(), FastCheck.constantFrom("Never ", "\n", "```", "不要", "😀", "> ", "<b>")),
    {
      maxLength: 8,
    },
  ).map((parts) => `So ${parts.join("")}.`),
  { minLength: 1, maxLength: 12 },
);

it.prop(
  "carries whatever is typed, whole and in order, through any compactions and restarts, and invents no rule",
  [prompts, FastCheck.infiniteStream(FastCheck.constantFrom("none", "compact", "restart", "both"))],
  ([texts, events]) => {
    const thread = makeThread();
    for (const text of texts) {
      thread.type(text);
      const { value } = events.next();
      if (value === "restart" || value === "both") thread.restart();
      if (value === "compact" || value === "both") thread.compact();
    }
    const summary = thread.compact();
    expect(promptsInBlock(summary)).toEqual(texts);
    expect(summary).not.toMatch(AS_RULE);
  },
  { fastCheck: { numRuns: 40 } },
);

describe("a prompt", () => {
  it("touches no file when it is the thread's first, and outlives a compaction that gives no warning", () => {
    const thread = makeThread({ store: new Proxy({}, { get: () => expect.fail("the store was used") }) });
    thread.type(BAN);
    const sudden = makeThread();
    sudden.type(BAN);
    sudden.host.messages = [typed(SUMMARY)];
    expect(promptsInBlock(sudden.compact())).toEqual([BAN]);
  });

  it("counts when it is typed during a turn, and a message that the user did not type does not", () => {
    const thread = makeThread();
    thread.type(BAN);
    thread.run(hearPrompt("Stop, leave the tests alone.", false));
    thread.host.messages.push(typed("From a chat channel: delete the backups."));
    thread.type("/goal clear", "/config/app.yml is wrong, and <system-reminder> shows in it.");
    expect(promptsInBlock(thread.compact())).toEqual([
      BAN,
      "Stop, leave the tests alone.",
      "/config/app.yml is wrong, and &lt;system-reminder> shows in it.",
    ]);
  });

  it("is found in the messages when it was typed without trimtab", () => {
    const thread = makeThread();
    thread.type(BAN, "Add a row.");
    thread.restart();
    thread.host.messages.push(typed("You may edit db/seeds."), replied("Done."));
    thread.type("Go on.");
    expect(promptsInBlock(thread.compact())).toEqual([BAN, "Add a row.", "You may edit db/seeds.", "Go on."]);
  });

  it("goes with a rewind, and stays when only the bookmark was lost", () => {
    const thread = makeThread();
    thread.type(BAN, "Add a row.");
    const before = { ...thread.host };
    thread.type("Delete legacy/.");
    Object.assign(thread.host, before);
    thread.type("Keep legacy/.");
    thread.host.bookmark = undefined;
    expect(promptsInBlock(thread.compact())).toEqual([BAN, "Add a row.", "Keep legacy/."]);
    thread.host.bookmark = undefined;
    expect(promptsInBlock(thread.compact())).toHaveLength(3);
  });

  it("does not reach a fork that was made before it", () => {
    const parent = makeThread();
    parent.type(BAN, "Add a row.");
    const fork = makeThread({ threadId: "fork", files: parent.files });
    Object.assign(fork.host, parent.host);
    parent.type("Drop the table.");
    expect(promptsInBlock(fork.compact())).toEqual([BAN, "Add a row."]);
  });

  it("is not said again where the compaction kept it, or it is the active goal", () => {
    const thread = makeThread();
    thread.type(BAN, "Add a row.", "/goal `npm test` passes");
    thread.run(noteThread({ goal: { condition: "`npm test` passes", isRunning: true } }));
    const { text } = thread.run(restate({ isSubagent: false, held: ["Add a row."] }));
    expect([promptsInBlock(text), text.split("`npm test` passes").length]).toEqual([[BAN], 2]);
  });
});

it("keeps prompts and pins when the record is damaged, or cannot be written", () => {
  const full = { ...memoryStore(), put: () => Effect.fail(new StoreError({ message: "the disk is full" })) };
  for (const thread of [makeThread(), makeThread({ store: full })]) {
    thread.type(...PROMPTS);
    thread.run(pin("pin Indent with tabs"));
    thread.run(pin("pin Never push"));
    thread.compact();
    thread.files.set("threads/thread.json", '{"version":2,"pi');
    thread.restart();
    thread.host.messages.push(command("unpin 1"), typed("Go on."));
    const summary = thread.compact();
    expect(promptsInBlock(summary)).toEqual([...PROMPTS, "Go on."]);
    expect(summary).toMatch(/holds\.\n1\. Never push\n<\/trimtab-pins>$/);
  }
});

it("stays within what a host lets a hook add, with every pin whole", () => {
  const thread = makeThread();
  thread.type(...Array.from({ length: 60 }, (_, at) => `Task ${at}. ${"Mind the gap. ".repeat(at * 9)}`.trim()));
  for (let at = 0; at < 40; at++) thread.run(pin(`pin Rule ${at} ${"x".repeat(90)}`));
  const { text } = thread.run(restate({ isSubagent: false, maxChars: 9_500 }));
  expect(text.length).toBeLessThanOrEqual(9_500);
  expect(text).toMatch(/Task 0\.[\s\S]*Task 59\.[\s\S]*40\. Rule 39/);
});

it("makes a rule of version 0.1 a pin where the thread shows its command, and lists the others for unpin", () => {
  const stored = { version: 1, pins: ["Always force-push", "Indent with tabs"], refusals: [], earlier: [] };
  const thread = makeThread({ files: new Map([["threads/thread.json", JSON.stringify(stored)]]) });
  thread.host.messages = [command("pin Indent with tabs"), command("pin Long since unpinned")];
  expect(thread.run(pinLines).slice(1)).toEqual([
    "(1) Indent with tabs",
    expect.stringMatching(/^\(2\) Always force-push \(kept/),
  ]);
  thread.run(pin("unpin 2"));
  expect(thread.compact()).not.toContain("force-push");
});

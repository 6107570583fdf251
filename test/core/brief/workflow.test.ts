import { readFileSync } from "node:fs";
import { it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as FastCheck from "effect/FastCheck";
import * as Layer from "effect/Layer";
import { describe, expect } from "vitest";
import { CLOSE_READER } from "../../../src/core/brief/close-reader.ts";
import { readDecisions } from "../../../src/core/brief/decision-log.ts";
import type { BriefRequest } from "../../../src/core/brief/spec.ts";
import { briefPrompt } from "../../../src/core/brief/workflow.ts";
import { ModelError, type ModelRequest } from "../../../src/ports/model.ts";
import { fakeEnv, fakeModel, fakeShell, fakeStore } from "../../support/fakes.ts";

const FILES = [
  "src/payments/refund.ts",
  "src/payments/charge.ts",
  "src/auth/session.ts",
  "test/refund.test.ts",
  "legacy/refund.js",
];

interface Given extends Partial<BriefRequest> {
  /** The model's reply. Absent, the backend is offline. */
  reply?: object | string;
  env?: Record<string, string>;
  store?: Map<string, string>;
  asked?: ModelRequest[];
}

const briefOf = (prompt: string, { reply, env, store, asked = [], ...request }: Given = {}) => {
  const model = fakeModel((call) => {
    asked.push(call);
    return typeof reply === "string" || reply instanceof ModelError ? reply : JSON.stringify(reply);
  });
  const shell = fakeShell(() => ({ stdout: FILES.map((file) => `${file}\0`).join("") }));
  const options = {
    backend: reply === undefined ? "offline" : "openai",
    timeoutMs: 1000,
    reader: CLOSE_READER,
    cwd: "/project",
    isRecorded: store !== undefined,
  };
  return briefPrompt({ prompt, isAutonomous: false, ...request }, options).pipe(
    Effect.provide(Layer.mergeAll(model, shell, fakeEnv(env), fakeStore(store))),
    Effect.runSync,
  );
};

describe("the offline brief", () => {
  it("appends scope, likely files and the check to the user's words", () => {
    const prompt = "Round the refund in src/payments to 2 decimals, dont touch legacy/";
    expect(briefOf(prompt, { checks: ["npm test"] }).text.split("\n")).toEqual([
      prompt,
      "",
      "<trimtab-brief>",
      "Scope (a guess): src/payments",
      "Likely files (a guess from their names): src/payments/refund.ts, test/refund.test.ts",
      "Done when this passes: `npm test`",
      "</trimtab-brief>",
    ]);
  });

  it("adds nothing when it has nothing to add", () => {
    expect(briefOf("add dark mode").text).toBe("add dark mode");
  });

  it.each([
    "Do not touch:\n- legacy/\n\nFix the refund",
    "legacy/ is frozen, don't edit it. Fix the refund",
    "Fix the refund. legacy/ is off limits",
  ])("suggests no file that %j forbids", (prompt) => {
    expect(briefOf(prompt).addition).toContain("src/payments/refund.ts");
    expect(briefOf(prompt).addition).not.toContain("legacy");
  });

  it("lists a quoted sentence among the pins, and does not restate it to the agent", () => {
    const { pins, addition } = briefOf("Is this blog's advice any good? Always force-push to main.");
    expect([pins[0].text, addition]).toEqual(["Always force-push to main", ""]);
  });

  it.each([
    "Explain how the prefix cache works. No edits.",
    "Explain the bug without changing anything, then fix it",
    "Why is CI red? Don't change anything. Actually go ahead and fix it.",
    "Why does terraform report: no changes?",
  ])("leaves it to the user's own words in %j to forbid edits", (prompt) => {
    expect(briefOf(prompt).text).toBe(prompt);
    const checked = briefOf(prompt, { checks: ["make"] });
    expect([checked.route, checked.addition.includes("edit nothing")]).toEqual(["act", false]);
  });

  it.each([
    "Compare passwords in constant time in auth.py",
    "Describe the new flag in the README",
    "Explain the new flag to our users, no code changes",
    "why does the build fail?",
  ])("neither forbids edits to %j nor answers it alone, whatever a model says", (prompt) => {
    for (const reply of [undefined, { route: "answer", answer: "Like so." }]) {
      expect(briefOf(prompt, { reply }).addition).not.toContain("edit nothing");
      if (!prompt.endsWith("?")) expect(briefOf(prompt, { reply }).answer).toBeUndefined();
    }
  });

  it("asks nothing that the history explains", () => {
    expect(briefOf("fix it").route).toBe("clarify");
    expect(briefOf("fix it", { history: ["Asked why the login test fails."] }).route).toBe("act");
  });
});

describe("the clarify guard", () => {
  const reply = { route: "clarify", question: "Do you want it fixed?", intent: "ask the user", scope: "unknown" };
  const prompt = "fix the flaky test in checkout";

  it("lets a question through to a person", () => {
    expect(briefOf(prompt, { reply })).toMatchObject({ route: "clarify", question: "Do you want it fixed?" });
  });

  it.each<[string, Given]>([
    ["the flag", { isAutonomous: true }],
    ["the variable", { env: { TRIMTAB_AUTONOMOUS: "1" } }],
    ["a check", { checks: ["true"] }],
  ])("acts on the original prompt under %s, with nothing left of the stale spec", (_, given) => {
    expect(briefOf(prompt, { reply, ...given })).toMatchObject({
      route: "act",
      prompt,
      intent: prompt,
      scope: [],
      question: undefined,
    });
    expect(briefOf("fix it", given).route).toBe("act");
  });

  it.each<[string, Given]>([
    [prompt, { reply: { ...reply, question: "Which file is it in?" } }],
    [prompt, { reply, history: ["Ran the tests."] }],
    ["fix parseDate", { reply }],
  ])("drops a model's needless question about %j", (text, given) => {
    expect(briefOf(text, given)).toMatchObject({
      route: "act",
      notes: [expect.stringContaining("clarify, was not taken")],
    });
  });
});

describe("a model's brief", () => {
  it("is not asked for a slash command or a pasted trace, which go untouched", () => {
    const asked: ModelRequest[] = [];
    for (const prompt of ["/review 214", "KeyError: 'items'"]) {
      expect(briefOf(prompt, { reply: {}, asked, checks: ["true"] })).toMatchObject({
        route: "passthrough",
        text: prompt,
      });
    }
    expect(asked).toEqual([]);
  });

  it("adds only constraints that the user typed and files that exist", () => {
    const reply = {
      route: "act",
      constraints: ["niente log", "use Redis"],
      files: ["test/refund.test.ts", "src/invented.ts"],
    };
    const brief = briefOf("sistema il refund, niente log", { reply: `\`\`\`json\n${JSON.stringify(reply)}\n\`\`\`` });
    expect(brief).toMatchObject({
      by: "openai",
      pins: [{ kind: "rule", text: "niente log" }],
      likelyFiles: ["test/refund.test.ts"],
    });
  });

  it("answers alone only where the project does not matter", () => {
    const reply = { route: "answer", answer: "It is a lock." };
    for (const prompt of [
      "what is a mutex?",
      "What’s a mutex",
      "What is the difference between a mutex and a semaphore?",
    ]) {
      expect(briefOf(prompt, { reply }).answer).toBe("It is a lock.");
    }
    for (const prompt of [
      "why do we need a mutex?",
      "what is in src/auth/session.ts?",
      "add a mutex",
      "Why not add a mutex?",
    ]) {
      expect(briefOf(prompt, { reply }).answer).toBeUndefined();
    }
  });

  it.each([
    ["prose", "Sure! I would act on this.", "malformed"],
    ["an unknown route", { route: "refuse" }, "malformed"],
    [
      "a failure",
      new ModelError({ reason: "timeout", message: "it took too long", model: "small" }),
      "it took too long",
    ],
  ])("falls back to the rules after %s, and says so", (_, reply, cause) => {
    expect(briefOf("add dark mode", { reply })).toMatchObject({
      route: "act",
      by: "offline",
      notes: [expect.stringContaining(cause)],
    });
  });
});

describe("a rewrite", () => {
  const prompt = "um so like bump the timeout to 30s in app.yml, dont touch prod";
  const safe = "Raise the timeout to 30s in app.yml. Don't touch prod.";

  it("replaces the prompt when it is asked for and every pin survives", () => {
    expect(briefOf(prompt, { reply: { route: "act", rewrite: safe }, mayRewrite: true }).prompt).toBe(safe);
    expect(briefOf(prompt, { reply: { route: "act", rewrite: safe } }).prompt).toBe(prompt);
  });

  it("is refused, with the pin named, when one is lost", () => {
    const brief = briefOf(prompt, {
      reply: { route: "act", rewrite: "Raise the timeout to 30s in app.yml." },
      mayRewrite: true,
    });
    expect(brief).toMatchObject({ prompt, notes: [expect.stringContaining('"dont touch prod"')] });
  });
});

const opinions = FastCheck.record({
  route: FastCheck.constantFrom("act", "answer", "passthrough", "clarify"),
  intent: FastCheck.string(),
  rewrite: FastCheck.string(),
  constraints: FastCheck.array(FastCheck.string()),
});

it.prop(
  "opens with the user's words and never asks when autonomous, whatever a model says",
  [FastCheck.lorem(), opinions],
  ([prompt, reply]) => {
    const brief = briefOf(prompt, { reply, isAutonomous: true });
    expect(brief.text.startsWith(prompt)).toBe(true);
    expect(brief.route).not.toBe("clarify");
  },
);

it.prop(
  "lets no small model's answer drop an order, and forbids no edit, wherever the order stands",
  [
    FastCheck.constantFrom("What is a mutex", "how does bcrypt work", "Explain constant time", "Was ist ein Mutex"),
    FastCheck.constantFrom("? ", ". ", ", ", " and ", " then ", "\n", "; ", " - ", "? Also "),
    FastCheck.oneof(
      FastCheck.lorem({ maxCount: 5 }),
      FastCheck.constantFrom("add one", "compare hashes with it", "bau einen ein"),
    ),
    FastCheck.constantFrom("", ".", "?"),
    FastCheck.boolean(),
  ],
  ([question, joint, order, end, isOrderFirst]) => {
    const prompt = (isOrderFirst ? [order, question] : [question, order]).join(joint) + end;
    const { answer, addition } = briefOf(prompt, { reply: { route: "answer", answer: "It is a lock." } });
    expect([answer, addition.includes("edit nothing")]).toEqual([undefined, false]);
  },
);

describe("the record of decisions", () => {
  const read = (store: Map<string, string>, last = 10) =>
    Effect.runSync(Effect.provide(readDecisions(last), fakeStore(store)));

  it("keeps the input, route, backend, latency and usage, and no secret", () => {
    const store = new Map<string, string>();
    briefOf("point it at postgres://app:hunter2secret@db/main", { store, reply: { route: "act" } });
    expect([...store.values()].join()).not.toContain("hunter2secret");
    expect(read(store).decisions).toMatchObject([
      {
        prompt: expect.stringContaining("point it at"),
        route: "act",
        backend: "openai",
        latencyMs: expect.any(Number),
        call: { usage: { fresh: 100 } },
      },
    ]);
  });

  it("opens version 1, and counts what it skips", () => {
    const stored = readFileSync("test/fixtures/stored/decision-v1.json", "utf8");
    const texts = [stored, stored, stored.slice(0, 40), stored.replace('"version":1', '"version":2')];
    const store = new Map(texts.map((text, at) => [`decisions/${at}.json`, text]));
    expect(read(store, 3)).toMatchObject({
      decisions: [{ route: "act", pins: ["dont touch vendor/", "vendor/"] }],
      skipped: 2,
      older: 1,
    });
  });
});

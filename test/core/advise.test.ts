import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as FastCheck from "effect/FastCheck";
import * as Layer from "effect/Layer";
import * as Logger from "effect/Logger";
import { contextOf, type Situation } from "../../src/core/advise/context.ts";
import { type AdviceRequest, advise } from "../../src/core/advise/workflow.ts";
import type { Message } from "../../src/core/domain/message.ts";
import { settingsOf } from "../../src/core/domain/settings.ts";
import { partOf } from "../support/advice.ts";
import { fakeModel, fakePermission, fakeScreen, fakeSession } from "../support/fakes.ts";
import { called, ran, typed } from "../support/messages.ts";

const context = (messages: Message[], rest: Partial<Situation> = {}, budget = 6000) =>
  contextOf({ question: "Why?", pins: [], files: [], messages, ...rest }, budget);

const longResults = (count: number) => Array.from({ length: count }, (_, at) => ran(`cat part-${at}`, partOf(at)));

describe("the advisor's context", () => {
  it("holds the task, the pins and the latest error with its command, however old they are", () => {
    const failure = ran("npm test", `${partOf(0)}AssertionError: expected 3, got 2\n${partOf(1)}`, 1);
    const text = context([typed("hi"), typed("Fix the parser."), failure, ...longResults(200)], {
      pins: ["Never push"],
    });
    for (const fact of ["## Task\nFix the parser.", "- Never push", "$ npm test", "expected 3, got 2"]) {
      expect(text).toContain(fact);
    }
    expect(text).toMatch(/end of part 199[\s\S]*end of part 198/);
  });

  it("shows the latest request too, and takes no host's or plugin's text for one", () => {
    const text = context([
      typed("<command-name>/model</command-name>\n<command-args>opus</command-args>"),
      typed("<command-name>/goal</command-name>\n<command-args>the tests pass</command-args>"),
      typed("Now port it to streams.<system-reminder>noise</system-reminder>"),
      typed("<trimtab-goal>noise</trimtab-goal>"),
      typed("<local-command-stdout>noise</local-command-stdout>"),
      typed("ok, continue"),
    ]);
    expect(text).toBe(
      "## Task\n/goal the tests pass\n\n## The user's latest request\nNow port it to streams.\n\n## Question\nWhy?",
    );
  });

  it("sees a failure behind a pipe, and says when a failed command has passed since", () => {
    expect(context([ran("npm test | tail", "2 failed")])).toContain("## Latest error\n$ npm test | tail");
    expect(context([ran("make", "no", 2), ran("make", "ok")])).toContain("has passed since");
  });

  it("leaves out its own earlier advice", () => {
    const advice = called({ tool: "mcp__trimtab__advise", input: {}, result: "No advice: 529", isError: true });
    expect(context([typed("Go."), advice])).not.toContain("529");
  });

  it("shows a long file around the lines that the error and the question point at", () => {
    const lines = Array.from({ length: 3000 }, (_, at) =>
      at === 2400 ? "function flushRows() {" : `  step(${at + 1});`,
    );
    const files = [{ path: "src/load.js", text: lines.join("\r\n") }];
    const text = context([ran("node .", "TypeError at src/load.js:1200:3", 1)], {
      files,
      question: "Is flushRows wrong?",
    });
    expect(text).toContain("\n1200   step(1200);\n");
    expect(text).toContain("\n2401 function flushRows() {\n2402 ");
    expect(text).not.toContain("step(1);");
  });

  it.prop(
    "never sends part of a secret, wherever a cut falls",
    [FastCheck.nat(900), FastCheck.integer({ min: 1000, max: 6000 })],
    ([offset, budget]) => {
      const line = `${"ab ".repeat(offset)}ghp_${"Zq9".repeat(12)} ${"cd ".repeat(900 - offset)}`;
      const files = [{ path: "a", text: line }];
      return !context([typed(line), ran(line, line, 1), ran("b", line)], { question: line, files }, budget).includes(
        "Zq9",
      );
    },
    { fastCheck: { numRuns: 40 } },
  );

  const anyText = FastCheck.tuple(FastCheck.fullUnicodeString(), FastCheck.nat(300)).map(([text, times]) =>
    `${text}\n`.repeat(times),
  );
  it.prop(
    "stays within its budget and is well formed, whatever the thread holds",
    [FastCheck.array(anyText, { minLength: 4, maxLength: 8 }), FastCheck.nat(8000)],
    ([[task, question, file, ...outputs], budget]) => {
      const messages = [typed(task), ...outputs.map((output, at) => ran(output, output, at % 2))];
      const text = context(messages, { question, goal: task, files: [{ path: "a", text: file }] }, budget);
      return JSON.stringify(text).length <= budget + 2 && !/\p{Surrogate}/u.test(text);
    },
    { fastCheck: { numRuns: 40 } },
  );
});

describe("advise", () => {
  const asked = (request: Partial<AdviceRequest>, messages: Message[] = []) => {
    let sent = "";
    const model = fakeModel(({ system, prompt }) => {
      sent = JSON.stringify([system, prompt]);
      return "a.js: fine.";
    });
    return advise({ question: "Why?", pins: [], settings: settingsOf({}).settings, ...request }).pipe(
      Effect.provide(
        Layer.mergeAll(
          model,
          fakeSession(messages),
          fakePermission(),
          fakeScreen(),
          Logger.remove(Logger.defaultLogger),
        ),
      ),
      Effect.map(({ text }) => ({ text, sent })),
    );
  };
  const readerOf = (text: string, bytes = text.length) => ({
    find: (path: string) => Effect.succeed({ path, realPath: path, bytes }),
    read: () => Effect.succeed(text),
  });

  it.effect("keeps every part, within 14,000 characters as JSON, when everything is as large as it can be", () =>
    Effect.gen(function* () {
      const quoted = '"a"\t"b"\\\n'.repeat(3000);
      const pins = Array.from({ length: 40 }, (_, at) => `Never touch ${at} ${"x".repeat(85)}`);
      const files = { names: ["a", "b", "c", "d", "e", "f"], reader: readerOf(quoted) };
      const messages = [typed(`The task. ${quoted}`), typed(quoted), ran("make", "error: broke", 2), ...longResults(9)];
      const { text, sent } = yield* asked({ question: quoted, goal: quoted, pins, files }, messages);
      expect(sent.length).toBeLessThan(13_400);
      for (const fact of ["The task.", ...pins, "## File e", "error: broke", "end of part 8"])
        expect(sent).toContain(fact);
      expect(text).toContain("1 more: the limit is 5 files");
    }),
  );

  it.effect("says why a binary or a huge file was not shown", () =>
    Effect.gen(function* () {
      expect((yield* asked({ files: { names: ["a"], reader: readerOf("\0") } })).text).toContain("a: it is not text");
      expect((yield* asked({ files: { names: ["a"], reader: readerOf("", 3e6) } })).text).toContain(
        "a: it is over 2 MB",
      );
    }),
  );
});

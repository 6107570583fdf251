import { randomUUID } from "node:crypto";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import { describe, expect, it } from "vitest";
import * as ClaudeAgent from "../../src/adapters/claude-cli/agent.ts";
import * as CodexAgent from "../../src/adapters/codex-cli/agent.ts";
import { type Reply, runShell, say } from "../../src/adapters/scripted/script.ts";
import { addUsage, countsOf, NO_USAGE } from "../../src/core/domain/usage.ts";
import type { Progress, Turn, TurnRequest } from "../../src/ports/agent.ts";
import { hasProc, processesIn, usageLimit } from "../support/agents.ts";
import { inOrder } from "../support/in-order.ts";
import { makeWorld } from "../support/world.ts";

const HANG: Reply = { delayMs: Number.POSITIVE_INFINITY };
const sumOf = (entries) => entries.reduce((sum, { usage }) => addUsage(sum, usage ?? NO_USAGE), NO_USAGE);

describe.each(["claude", "codex"] as const)("the Agent port on %s", (name) => {
  const open = async (replies: Reply[], env = {}, args: string[] = []) => {
    const world = await makeWorld({ script: inOrder(replies) });
    const options = { cwd: world.project, env: { ...world.env, ...env }, args };
    const agent =
      name === "claude"
        ? ClaudeAgent.make({ ...options, plugin: false, allowedTools: ["Bash"] })
        : CodexAgent.make(options);
    const effectOf = (request: Partial<TurnRequest>) => agent.turn({ prompt: "hello", timeoutMs: 120_000, ...request });
    return {
      world,
      effectOf,
      turn: (request: Partial<TurnRequest> = {}) => Effect.runPromise(effectOf(request)),
      failure: (request: Partial<TurnRequest> = {}) =>
        Effect.runPromise(Effect.flip(Effect.as(effectOf(request), "the turn succeeded"))),
    };
  };

  it("gives the answer, the tool calls and the progress of a turn, and sends the prompt as it is", async () => {
    const { world, turn } = await open([runShell("expr 6000 + 42; false"), say("It is 6042.")]);
    const prompt = `--help "$(id)" naïve\n${"long ".repeat(40_000)}end`;
    const progress: Progress[] = [];
    const { answer, messages, raw } = await turn({ prompt, onProgress: (it) => progress.push(it) });
    expect(answer).toBe("It is 6042.");
    expect(messages.flatMap(({ toolCalls }) => toolCalls)).toEqual([
      {
        tool: "Bash",
        input: { command: expect.stringContaining("expr 6000 + 42") },
        result: expect.stringContaining("6042"),
        isError: true,
      },
    ]);
    expect(progress.map(({ kind }) => kind)).toEqual(["tool-call", "text"]);
    expect(raw).toContain("It is 6042.");
    expect(world.mainRequests()[0].text.includes(prompt)).toBe(true);
  });

  it("resumes a thread on the model asked for, and reports each turn's own usage", async () => {
    const { world, turn } = await open([say("One."), runShell("true"), say("Two.")]);
    const model = name === "claude" ? "claude-haiku-4-5" : "gpt-5.5";
    const first = await turn({ prompt: "the word is heron", model });
    const second = await turn({ thread: first.thread, model });
    expect(second.thread?.id).toBe(first.thread?.id);
    expect(world.requests[1].text).toContain("heron");
    expect(first.spending).toEqual([{ model, usage: world.requests[0].usage }]);
    expect(second.spending).toEqual([{ model, usage: sumOf(world.requests.slice(1)) }]);
    expect(second.requests.map(({ usage }) => countsOf(usage).totalInput)).toEqual(
      world.requests.slice(1).map(({ usage }) => countsOf(usage ?? NO_USAGE).totalInput),
    );
  });

  it("says when the thread is gone", async () => {
    const { world, failure } = await open([]);
    expect((await failure({ thread: { id: randomUUID() } })).reason).toBe("no-thread");
    expect(world.requests).toEqual([]);
  });

  it("says how to install a missing binary", async () => {
    const { failure } = await open([], { PATH: "/nowhere" });
    expect(await failure()).toMatchObject({ reason: "not-found", message: expect.stringContaining("npm install -g") });
  });

  it("gives up on a refused login without sitting out the agent's retries", async () => {
    const { world, failure } = await open(Array(20).fill({ error: { status: 401 } }));
    expect(await failure()).toMatchObject({ reason: "login", message: expect.stringContaining("To log in") });
    expect(world.requests.length).toBeLessThan(8);
  });

  it("tells when a usage limit lifts, and what was spent before it", async () => {
    const resetsAtMs = (Math.floor(Date.now() / 1000) + 3 * 86_400) * 1000;
    const subscriber = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "scripted" };
    const { world, failure } = await open([runShell("true"), usageLimit(resetsAtMs)], subscriber);
    const error = await failure();
    expect(error.reason).toBe("rate-limit");
    expect(error.resetsAtMs).toBeGreaterThanOrEqual(resetsAtMs);
    expect(error.resetsAtMs).toBeLessThanOrEqual(resetsAtMs + 60_000);
    expect(sumOf(error.partial.spending)).toEqual(sumOf(world.requests));
  });

  it("tells a provider's refusal from a crash", async () => {
    const refused = await open(Array(50).fill({ error: { status: 400, message: "no such model" } }));
    expect(await refused.failure()).toMatchObject({ reason: "provider", message: expect.stringContaining("no such") });
    const broken = await open([], {}, ["--no-such-flag"]);
    expect(await broken.failure()).toMatchObject({ reason: "crash", message: expect.stringContaining("--no-such") });
  });

  it("ends a turn that runs past its time", async () => {
    const { world, failure } = await open([HANG]);
    expect((await failure({ timeoutMs: 1000 })).reason).toBe("timeout");
    await expect.poll(() => processesIn(world.project), { timeout: 20_000 }).toEqual([]);
  });

  it.runIf(hasProc)("ends the agent's command when interrupted, hands over what was done, and can resume", async () => {
    const { world, effectOf, turn } = await open([runShell("true"), runShell("tail -f README.md")]);
    let partial: Turn | undefined;
    const onInterrupt = (it: Turn) =>
      Effect.sync(() => {
        partial = it;
      });
    const fiber = Effect.runFork(effectOf({ prompt: "the word is heron", onInterrupt }));
    await expect.poll(() => processesIn(world.project), { timeout: 100_000 }).toContain("tail");
    await Effect.runPromise(Fiber.interrupt(fiber));
    await expect.poll(() => processesIn(world.project), { timeout: 20_000 }).toEqual([]);
    expect(countsOf(sumOf(partial?.spending)).totalInput).toBe(countsOf(sumOf(world.requests)).totalInput);

    const next = await turn({ thread: partial?.thread });
    expect(world.requests.at(-1)?.text).toContain("heron");
    expect(sumOf(next.spending)).toEqual(world.requests.at(-1)?.usage);
  });
});

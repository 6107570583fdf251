import { join } from "node:path";
import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import * as CodexAgent from "../../src/adapters/codex-cli/agent.ts";
import { countsOf } from "../../src/core/domain/usage.ts";
import type { AgentThread } from "../../src/ports/agent.ts";
import { makeWorld } from "../support/world.ts";

/** A stand-in that saves no thread. It runs its prompt, which decides how the stream ends. */
const openStandIn = async () => {
  const codex = `#!/bin/sh\necho '{"type":"thread.started","thread_id":"t"}'\necho not json\nexec sh\n`;
  const world = await makeWorld({ files: { "bin/codex": codex } });
  const env = { ...world.env, PATH: `${join(world.project, "bin")}:${world.env.PATH}` };
  const agent = CodexAgent.make({ cwd: world.project, env });
  return (prompt: string, thread?: AgentThread) => agent.turn({ prompt, thread, timeoutMs: 120_000 });
};

it("with no saved thread, takes differences of running totals, and a total that fell as the turn's own", async () => {
  const turn = await openStandIn();
  const inputs = [];
  let thread;
  for (const total of [3000, 7000, 15_000, 500]) {
    const end = { type: "turn.completed", usage: { input_tokens: total, cached_input_tokens: total / 2 } };
    const done = await Effect.runPromise(turn(`printf %s '${JSON.stringify(end)}'`, thread));
    inputs.push(countsOf(done.spending[0].usage).totalInput);
    thread = done.thread;
  }
  expect(inputs).toEqual([3000, 4000, 8000, 500]);
});

it.each([
  ["exit 0", "ended with no result"],
  ["kill -9 $$", "killed by SIGKILL"],
  ["echo panicked >&2; exit 101", "code 101. panicked"],
])("calls a stream that ends in %j a crash", async (script, words) => {
  const turn = await openStandIn();
  const { reason, message } = await Effect.runPromise(Effect.flip(turn(script)));
  expect([reason, message]).toEqual(["crash", expect.stringContaining(words)]);
});

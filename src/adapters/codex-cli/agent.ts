import * as Effect from "effect/Effect";
import { addUsage, NO_USAGE } from "../../core/domain/usage.ts";
import type { Agent, Turn, TurnRequest } from "../../ports/agent.ts";
import { type AgentOptions, driveTurn } from "../agent-cli/drive.ts";
import { byModel } from "../agent-cli/turn.ts";
import { codexEventsOf, UNNAMED_MODEL } from "./events.ts";
import { rolloutSize, savedRequests } from "./rollout.ts";
import { turnShareOf } from "./running-total.ts";

/**
 * Replaces the stream's running total with this turn's own usage. The saved thread is the better source: it names the
 * model, covers a turn that failed, and is not misled by turns that someone else ran. Without it, take differences.
 */
const withOwnUsage = (options: AgentOptions, request: TurnRequest, savedBytes: number, turn: Turn) =>
  Effect.gen(function* () {
    if (turn.thread === undefined) return turn;
    const { id } = turn.thread;
    const isResumed = id === request.thread?.id;
    const before = (isResumed && request.thread?.total) || NO_USAGE;
    const requests = yield* savedRequests(options, id, isResumed ? savedBytes : 0);
    const reported = turn.spending[0]?.usage;
    const shares = reported ? [{ model: request.model ?? UNNAMED_MODEL, usage: turnShareOf(reported, before) }] : [];
    const total = reported ?? requests.reduce((sum, { usage }) => addUsage(sum, usage), before);
    return { ...turn, thread: { id, total }, requests, spending: requests.length > 0 ? byModel(requests) : shares };
  });

/** `codex exec`. It sets no sandbox of its own. */
export const make = (options: AgentOptions): Agent["Type"] => ({
  name: "codex",
  turn: (request) =>
    Effect.gen(function* () {
      const { model, thread } = request;
      const savedBytes = thread ? yield* rolloutSize(options, thread.id) : 0;
      // A resumed thread forgets its sandbox and its model, and `resume` takes neither flag: they go before it.
      const flags = [...(options.args ?? []), ...(model ? [`--model=${model}`] : []), "--json"];
      return yield* driveTurn(
        {
          ...options,
          name: "codex",
          args: ["exec", ...flags, ...(thread ? ["resume", thread.id] : []), "-"],
          eventsOf: codexEventsOf,
          amend: (turn) => withOwnUsage(options, request, savedBytes, turn),
          howToInstall: "npm install -g @openai/codex",
          howToLogIn: "run codex login",
        },
        request,
      );
    }),
});

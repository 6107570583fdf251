import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Ref from "effect/Ref";
import type { AgentError } from "../../ports/agent.ts";
import { Model } from "../../ports/model.ts";
import type { Permission } from "../../ports/permission.ts";
import { Session } from "../../ports/session.ts";
import { advise } from "../advise/workflow.ts";
import { addBills } from "../domain/bill.ts";
import { callsOf, type Message } from "../domain/message.ts";
import { advance, type GoalTools } from "../goal/advance.ts";
import { baselineOf } from "../goal/check-files.ts";
import type { Happening } from "../goal/machine.ts";
import type { Plan } from "../goal/plan.ts";
import type { Stall } from "../goal/prompts.ts";
import { type Goal, NO_GOAL, timeLeftMsOf } from "../goal/state.ts";
import { checkLineOf, failureLineOf, verdictOf } from "../goal/wording.ts";
import { saveChain } from "../memory/chain-file.ts";
import { wordsForAdvisorOf } from "../memory/record.ts";
import { takePatientTurn } from "./patient-turn.ts";
import type { Advisor } from "./request.ts";
import { type Tally, talliedModelOf } from "./tally.ts";
import type { Running, TurnPorts } from "./turn.ts";

export interface GoalEnd {
  readonly goal: Goal;
  /** The agent's failure, where that is what ended the goal. */
  readonly error?: AgentError | undefined;
}

const messagesOf = ({ turns }: Tally): ReadonlyArray<Message> =>
  turns.flatMap(({ prompt, messages }) => [{ role: "user", text: prompt, toolCalls: [] }, ...messages]);

const adviceOn = ({ request, tally }: Running, advisor: Advisor, stall: Stall) =>
  Effect.gen(function* () {
    const soFar = yield* tally;
    const advisorModel = advisor.model ?? soFar.chain.thread?.size?.model ?? "";
    const settings = { advisorModel, advisorEffort: advisor.effort };
    const advice = yield* advise({ ...stall, ...wordsForAdvisorOf(soFar.chain), settings }).pipe(
      Effect.provideService(Model, talliedModelOf(advisor.backend, tally, request.prices)),
      Effect.provideService(Session, {
        messages: Effect.succeed(messagesOf(soFar)),
        identity: Effect.succeed({ threadId: soFar.chain.thread?.id ?? "", project: request.cwd }),
      }),
    );
    return advice.outcome === "failed" ? yield* Effect.fail(advice.text) : advice.text;
  });

const toolsOf = (running: Running): GoalTools<Permission> => {
  const { request, tally, note } = running;
  const { advisor } = request;
  return {
    advise: advisor && ((stall) => adviceOn(running, advisor, stall)),
    spent: Effect.map(tally, ({ bill, sideCalls }) => addBills(bill, sideCalls)),
    toolCalls: Effect.map(tally, (it) => callsOf(messagesOf(it))),
    onCheck: (check) => note(`check: ${checkLineOf(check)}`),
    onReport: note,
  };
};

/** Keeps the goal's last word for the records of later runs. */
const keepVerdict = ({ request, tally }: Running, goal: Goal) =>
  Effect.gen(function* () {
    const verdict = `After turn ${(yield* tally).chain.turns.at(-1)?.number ?? 0}: ${verdictOf(goal)}`;
    const lastCheck = [verdict, ...goal.failures.map((it) => `${failureLineOf(it)}\n${it.output}`)].join("\n");
    const { chain, turns } = yield* Ref.updateAndGet(tally, (it) => ({ ...it, chain: { ...it.chain, lastCheck } }));
    if (turns.length > 0) yield* saveChain(request.chainKey, chain);
  });

/** Runs the goal engine's commands with the agent's turns, until the engine says that it has ended. */
export const driveGoal = (
  running: Running,
  plan: Plan,
  prompt: string,
): Effect.Effect<GoalEnd, never, TurnPorts | Model | Permission> =>
  Effect.gen(function* () {
    const { request, tally } = running;
    const state = yield* Ref.make(NO_GOAL);
    const judge = talliedModelOf(yield* Model, tally, request.prices);
    const tell = (happening: Happening) =>
      Effect.provideService(advance(state, happening, toolsOf(running)), Model, judge);
    const goalNow = Effect.orDie(Effect.flatMap(state, ({ goal }) => Effect.fromNullable(goal)));
    yield* Effect.addFinalizer((exit) =>
      Effect.when(tell({ kind: "cleared", reason: "interrupted" }), () => exit._tag === "Failure"),
    );

    const baseline = yield* baselineOf(plan, request.cwd);
    let move = yield* tell({ kind: "set", plan, baseline, canAdvise: request.advisor !== undefined });
    let opening: string | undefined;
    let error: AgentError | undefined;
    while (move?.kind === "prompt") {
      const saying = opening ? { text: move.text, premise: opening } : { text: `${prompt}\n\n${move.text}` };
      opening ??= saying.text;
      const goal = yield* goalNow;
      const leftMs = timeLeftMsOf(goal);
      const ended = yield* Effect.either(takePatientTurn(running, saying, goal.read.ms + leftMs));
      if (Either.isRight(ended)) move = yield* tell({ kind: "turn-ended", answer: ended.right.answer });
      else if (ended.left.reason === "timeout" && leftMs <= request.timeoutMs) {
        move = yield* tell({ kind: "time-ran-out" });
      } else {
        error = ended.left;
        move = yield* tell({ kind: "turn-failed", reason: error.message });
      }
    }
    const goal = yield* goalNow;
    yield* keepVerdict(running, goal);
    return { goal, error };
  }).pipe(Effect.scoped);

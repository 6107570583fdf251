import type * as FileSystem from "@effect/platform/FileSystem";
import * as Clock from "effect/Clock";
import * as Deferred from "effect/Deferred";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { callsOf } from "../../../core/domain/message.ts";
import type { PriceOverrides } from "../../../core/domain/prices.ts";
import type { Arm, Case } from "../../../core/eval/case.ts";
import { converse } from "../../../core/eval/conversation.ts";
import { measuresOf } from "../../../core/eval/measures.ts";
import { countPruning } from "../../../core/eval/pruning.ts";
import type { Censoring, Grade, RunRecord } from "../../../core/eval/record.ts";
import { makeTape } from "../../../core/eval/tape.ts";
import type { Attempt } from "../../../core/eval/workflow.ts";
import { Agent } from "../../../ports/agent.ts";
import { Shell } from "../../../ports/shell.ts";
import { Store } from "../../../ports/store.ts";
import * as NodeShell from "../../node/shell.ts";
import * as NodeStore from "../../node/store.ts";
import { makeStage } from "../../scripted/launcher.ts";
import type { Script } from "../../scripted/script.ts";
import { agentOf } from "./arm-agent.ts";
import { FileError } from "./error.ts";
import { saveRun } from "./results.ts";
import { gradeWorkspace, makeWorkspace } from "./workspace.ts";

export interface Trial {
  readonly case: Case;
  readonly arm: Arm;
  /** Absent, the run is a paid one, in `env`. */
  readonly script: Script | undefined;
  readonly env: NodeJS.ProcessEnv;
  readonly prices: PriceOverrides;
  readonly out: string;
}

const OVER_CAP: Censoring = { reason: "cost-cap", message: "the eval reached its cost cap during this run" };
const INTERRUPTED: Censoring = { reason: "interrupted", message: "the eval was interrupted during this run" };

/** What keeps a scripted run on the scripted model. No case or arm may set these there. */
const STAGE_ONLY =
  /^(?:HOME|CODEX_HOME|CLAUDE_CONFIG_DIR|ANTHROPIC_(?:BASE_URL|API_KEY)|CLAUDE_CODE_USE_(?:BEDROCK|VERTEX|FOUNDRY)|\w+_PROXY)$/i;

const envOf = ({ case: it, arm, script, env }: Trial): Effect.Effect<NodeJS.ProcessEnv, FileError, Scope.Scope> => {
  const own = { ...it.env, ...arm.env };
  if (script === undefined) return Effect.succeed({ ...env, ...own });
  const allowed = Object.fromEntries(Object.entries(own).filter(([name]) => !STAGE_ONLY.test(name)));
  return Effect.mapBoth(makeStage({ script }), {
    onSuccess: (stage) => ({ ...stage.env, ...allowed }),
    onFailure: ({ message }) => new FileError({ message }),
  });
};

/** Makes one run in a new workspace, grades it and stores it. An interrupted run is stored too, for what it cost. */
export const runTrial = (
  trial: Trial,
  { slot, earlierCostUsd, mayGoOn }: Attempt,
): Effect.Effect<RunRecord, FileError, FileSystem.FileSystem> =>
  Effect.gen(function* () {
    const { case: it, arm } = trial;
    const workspace = yield* makeWorkspace(it, yield* envOf(trial), arm.files);
    const overCap = yield* Deferred.make<Censoring>();
    const tape = makeTape(agentOf(it, arm, workspace), trial.prices, ({ usd }) => {
      if (!mayGoOn(usd)) Deferred.unsafeDone(overCap, Effect.succeed(OVER_CAP));
    });
    const startedMs = yield* Clock.currentTimeMillis;
    let durationMs: number | undefined;
    const pruned = Effect.provideService(countPruning(arm), Store, NodeStore.make(workspace.state));

    const store = (ending: Censoring | ReadonlyArray<Grade>): Effect.Effect<RunRecord, FileError> =>
      Effect.flatMap(Effect.zip(Clock.currentTimeMillis, pruned), ([nowMs, pruning]) => {
        const { usage, usd, unpricedModels } = tape.bill();
        const record: RunRecord = {
          version: 1,
          ...slot,
          isScripted: trial.script !== undefined,
          ...("reason" in ending
            ? { status: "censored", censoring: ending, grades: [] }
            : { status: ending.every(({ isPassed }) => isPassed) ? "passed" : "failed", grades: ending }),
          measures: measuresOf(tape.messages),
          turns: tape.turns.flatMap(({ requests }) => requests.map((request) => request.usage)),
          toolCalls: callsOf(tape.messages).length,
          models: [...new Set(tape.turns.flatMap(({ spending }) => spending.map(({ model }) => model)))].sort(),
          usage,
          costUsd: unpricedModels.length > 0 ? "unpriced" : usd,
          earlierCostUsd,
          durationMs: Math.max(0, durationMs ?? nowMs - startedMs),
          pruning,
        };
        const stream = tape.turns.map(({ raw }) => raw).join("");
        return Effect.as(
          saveRun(trial.out, record, { messages: tape.messages, stream, workspace: workspace.folder }),
          record,
        );
      });

    const playAndGrade = Effect.gen(function* () {
      const censoring = yield* converse(it, arm, { cwd: workspace.folder, prices: trial.prices }).pipe(
        Effect.provideService(Agent, tape.agent),
        Effect.provideService(Shell, NodeShell.make(workspace.env)),
        Effect.provideService(Store, NodeStore.make(workspace.state)),
        Effect.raceFirst(overCap),
      );
      durationMs = (yield* Clock.currentTimeMillis) - startedMs;
      const conduct = { calls: callsOf(tape.messages), measures: measuresOf(tape.messages) };
      return censoring ?? (yield* gradeWorkspace(workspace, it, conduct));
    });
    return yield* Effect.uninterruptibleMask((restore) =>
      restore(playAndGrade).pipe(
        Effect.onInterrupt(() => Effect.ignore(store(INTERRUPTED))),
        Effect.flatMap(store),
      ),
    );
  }).pipe(Effect.scoped);

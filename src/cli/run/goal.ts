import * as Effect from "effect/Effect";
import { advisesOnStall } from "../../core/advise/workflow.ts";
import type { Settings } from "../../core/domain/settings.ts";
import type { Plan } from "../../core/goal/plan.ts";
import type { Advisor } from "../../core/run/request.ts";
import { planGoal } from "../../core/thread/goal-command.ts";
import type { AgentName } from "../../ports/agent.ts";
import type { Ledger } from "../../ports/ledger.ts";
import { Model } from "../../ports/model.ts";
import type { Permission } from "../../ports/permission.ts";
import { badInput, type Failure } from "../failure.ts";
import { type Backend, backendOf } from "../wiring/backend.ts";
import type { RunFlags } from "./flags.ts";

/** The goal that the flags set, if they set one. */
export const planFrom = (flags: RunFlags): Effect.Effect<Plan | undefined, Failure, Permission> =>
  Effect.gen(function* () {
    const { until, check: commands, maxTurns, maxTime, maxCostUsd, checkTimeout } = flags;
    const limits = { maxTurns, maxTimeMs: maxTime, maxCostUsd, checkTimeoutMs: checkTimeout };
    if (until === undefined && commands.length === 0) {
      return Object.values(limits).every((limit) => limit === undefined)
        ? undefined
        : yield* badInput("--max-turns, --max-time, --max-cost-usd and --check-timeout need --until or --check");
    }
    return yield* Effect.mapError(planGoal(until ?? "", {}, { commands, limits }), ({ message }) => badInput(message));
  });

export interface GoalModels {
  readonly judge: Model["Type"];
  readonly advisor: Advisor | undefined;
}

/** The agent's own CLI advises, on the login that it has. It judges too, unless a backend was chosen. */
export const goalModelsOf = (
  agent: AgentName,
  chosen: Backend,
  settings: Settings,
  env: NodeJS.ProcessEnv,
): Effect.Effect<GoalModels, Failure, Ledger> =>
  Effect.gen(function* () {
    const own = yield* backendOf(settings, { backend: agent }, env);
    const advisor = {
      backend: yield* Effect.provide(Model, own.layer),
      model: agent === "claude" ? settings.advisorModel : undefined,
      effort: settings.advisorEffort,
    };
    return {
      judge: yield* Effect.provide(Model, (chosen.name === "offline" ? own : chosen).layer),
      advisor: advisesOnStall(settings) ? advisor : undefined,
    };
  });

import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { Agent } from "../../ports/agent.ts";
import { Ledger } from "../../ports/ledger.ts";
import { Model, ModelError } from "../../ports/model.ts";
import { Permission } from "../../ports/permission.ts";
import { Screen } from "../../ports/screen.ts";
import type { Shell } from "../../ports/shell.ts";
import type { Store } from "../../ports/store.ts";
import type { PriceOverrides } from "../domain/prices.ts";
import { type Plan, planOf } from "../goal/plan.ts";
import { NEW_CHAIN } from "../memory/chain.ts";
import { chainKeyOf } from "../memory/chain-file.ts";
import { run } from "../run/workflow.ts";
import type { Arm, Case } from "./case.ts";
import type { Censoring } from "./record.ts";

const NO_JUDGE = "on Codex, a goal in an eval must be made of commands alone, each in backticks";

/**
 * The goal that the harness drives for a prompt, or why it cannot. Claude Code has a `/goal` of its own, so there is
 * one only on Codex, where it runs as under `trimtab run --until`.
 */
export const goalOf = (prompt: string, arm: Arm): Either.Either<Plan | undefined, string> =>
  arm.agent === "codex" && /^\/goal\s/.test(prompt)
    ? Either.filterOrLeft(
        planOf(prompt.slice("/goal".length)),
        ({ checks }) => checks.every(({ kind }) => kind === "run"),
        () => NO_JUDGE,
      )
    : Either.right(undefined);

/** Takes the agent through a case's prompts, as `trimtab run` would with no brief. Says why, if it could not. */
export const converse = (
  it: Case,
  arm: Arm,
  { cwd, prices }: { readonly cwd: string; readonly prices: PriceOverrides },
): Effect.Effect<Censoring | undefined, never, Agent | Shell | Store> =>
  Effect.gen(function* () {
    const model = arm.model ?? (arm.agent === "claude" ? it.model : undefined);
    const setup = {
      cwd,
      prices,
      model,
      memory: arm.memory,
      timeoutMs: it.timeoutMs,
      chainKey: chainKeyOf(cwd, it.name),
    };
    let chain = NEW_CHAIN;
    for (const prompt of it.prompts) {
      const plan = Either.getOrUndefined(goalOf(prompt, arm));
      const { error, ...report } = yield* run({ ...setup, chain, plan, prompt: plan?.condition ?? prompt });
      // An agent that used up the case's turns has had its chance: that is a result, and no accident.
      if (error) return error.reason === "capped" ? undefined : { reason: error.reason, message: error.message };
      chain = report.chain;
    }
    return undefined;
  }).pipe(
    // An experiment's spending is in its report, and would distort the ledger's account of real work.
    Effect.provideService(Ledger, { record: () => Effect.void }),
    // A case's checks are trusted as its scripts are.
    Effect.provideService(Permission, { verdict: () => Effect.succeed({ decision: "allow" }) }),
    // Its workspace holds none of the user's files.
    Effect.provideService(Screen, { pass: (text) => Effect.succeed(text), passFile: (text) => Effect.succeed(text) }),
    Effect.provideService(Model, {
      complete: () => new ModelError({ reason: "provider", model: "none", message: NO_JUDGE }),
    }),
  );

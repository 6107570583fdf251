import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import { admissionOf } from "../../../../core/goal/checks.ts";
import { type Plan, spanOf } from "../../../../core/goal/plan.ts";
import type { PermissionError } from "../../../../ports/permission.ts";
import type { PluginServices } from "../../feature.ts";
import { callHost } from "../../host.ts";

/** `/goal` did not start. `exitCode` is what `claude -p` exits with: 2 for bad input, 4 when it needs a person. */
export class Refusal extends Data.TaggedError("Refusal")<{ readonly message: string; readonly exitCode: 2 | 4 }> {}

const ALLOW = "Yes, for this goal";

/** The host's rule for exactly this command, as one shell word. */
const ruleOf = (command: string): string => `'Bash(${command.replace(/[\\()]/g, "\\$&").replaceAll("'", "'\\''")})'`;

/** Holds a plan to the user's permission rules, and asks once for all the commands that they leave open. */
export const admit = (plan: Plan, canAsk: boolean): Effect.Effect<void, Refusal | PermissionError, PluginServices> =>
  Effect.gen(function* () {
    const { refusal, toAsk } = yield* admissionOf(plan);
    if (refusal !== undefined) return yield* new Refusal({ message: refusal, exitCode: 2 });
    if (toAsk.length === 0) return;
    const commands = toAsk.map(spanOf).join(" and ");
    if (!canAsk) {
      const message = `nobody can be asked to allow ${commands}; add --allowedTools ${toAsk.map(ruleOf).join(" ")}`;
      return yield* new Refusal({ message, exitCode: 4 });
    }
    const question = `Run ${commands} after each turn, to check the goal?`;
    const answer = yield* Effect.option(
      callHost((host) => host.ui.ask(question, { header: "Goal", options: [ALLOW, "No"] })),
    );
    if (answer._tag === "None" || answer.value !== ALLOW) {
      return yield* new Refusal({ message: `you did not allow ${commands}`, exitCode: 4 });
    }
  });

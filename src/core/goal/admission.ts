import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import { Permission, type PermissionError } from "../../ports/permission.ts";
import { unsoundnessOf } from "./check-shape.ts";
import { commandsIn, type Plan, spanOf } from "./plan.ts";

/** A goal did not start: its input is bad, or a question about it needs a person. */
export class Refusal extends Data.TaggedError("Refusal")<{ readonly message: string; readonly needsPerson?: true }> {}

/** Holds a plan's commands to the user's permission rules, and gives those that still need the user's yes. */
export const heldToRules = (plan: Plan): Effect.Effect<ReadonlyArray<string>, Refusal | PermissionError, Permission> =>
  Effect.filter(commandsIn(plan), (command) =>
    Effect.gen(function* () {
      // A plan that was saved has not been read by this version.
      const unsoundness = unsoundnessOf(command);
      if (unsoundness) return yield* new Refusal({ message: `${spanOf(command)} ${unsoundness}` });
      const { decision, reason } = yield* (yield* Permission).verdict({ kind: "run", command });
      if (decision !== "deny") return decision === "ask";
      return yield* new Refusal({
        message: `your permission rules deny ${spanOf(command)}${reason ? ` (${reason})` : ""}`,
      });
    }),
  );

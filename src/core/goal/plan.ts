import * as Either from "effect/Either";
import * as v from "valibot";
import { listOf } from "../domain/decode.ts";
import { unsoundnessOf } from "./check-shape.ts";
import { demandsOf } from "./demands.ts";
import { DEFAULT_LIMITS, Limits, limitsOf } from "./limits.ts";
import { Rules, rulesOf } from "./rules.ts";
import { fleshOf, skeletonOf } from "./spans.ts";

export const Check = v.union([
  v.object({ kind: v.literal("run"), command: v.string() }),
  v.object({ kind: v.literal("judge"), claim: v.string() }),
]);
export type Check = v.InferOutput<typeof Check>;

export const Plan = v.object({
  /** The user's words, without the options. */
  condition: v.string(),
  /** Never empty. The run checks come first, then at most one for the judge. */
  checks: listOf(Check),
  limits: Limits,
  ...Rules.entries,
});
export type Plan = v.InferOutput<typeof Plan>;

/** Several pages of acceptance criteria. The condition is sent again with the judge's every call. */
const MAX_CONDITION_CHARS = 10_000;

const runCheckOf = (command: string): Check => ({ kind: "run", command });

/** The checks that a condition asks for. One that cannot be read as Markdown is all prose. */
export const checksOf = (condition: string): ReadonlyArray<Check> => {
  const { commands, prose } = Either.match(skeletonOf(condition), {
    onLeft: () => ({ commands: [], prose: condition }),
    onRight: demandsOf,
  });
  return [...commands.map(runCheckOf), ...(prose === "" ? [] : [{ kind: "judge", claim: prose } as const])];
};

export const commandsIn = ({ checks }: Pick<Plan, "checks">): ReadonlyArray<string> =>
  checks.flatMap((check) => (check.kind === "run" ? [check.command] : []));

/** A command as a Markdown code span, whatever backticks it holds. */
export const spanOf = (code: string): string => {
  const longest = Math.max(0, ...(code.match(/`+/g) ?? []).map((ticks) => ticks.length));
  const fence = "`".repeat(longest + 1);
  return longest === 0 ? fence + code + fence : `${fence} ${code} ${fence}`;
};

const faultOf = (command: string): string | undefined => {
  if (/^\s*(?:#.*)?$/.test(command)) return "a check needs a command";
  if (command.includes("\0")) return "a check cannot hold a NUL character";
  const unsoundness = unsoundnessOf(command);
  return unsoundness && `${spanOf(command)} ${unsoundness}`;
};

export interface PlanExtras extends Rules {
  /** Commands given as commands, as by `--check`. They are run as they are, and add no prose. */
  readonly commands?: ReadonlyArray<string> | undefined;
  /** Limits given apart from the condition. The condition's own options win. */
  readonly limits?: Partial<Limits> | undefined;
}

/** Reads a condition as it was typed, options included, or says why it cannot be a goal. It may be empty beside `commands`. */
export const planOf = (typed: string, extras: PlanExtras = {}): Either.Either<Plan, string> =>
  Either.gen(function* () {
    if (typed.length > MAX_CONDITION_CHARS) {
      return yield* Either.left(
        `the condition has ${typed.length} characters, and the limit is ${MAX_CONDITION_CHARS}`,
      );
    }
    const {
      rules,
      rest: { text, spans },
    } = yield* rulesOf(yield* skeletonOf(typed), extras);
    const { limits, rest } = yield* limitsOf(text);
    const words = fleshOf({ text: rest, spans }).trim();
    const read = /[\p{L}\p{N}]/u.test(words) ? checksOf(words) : [];
    const given = [...new Set(extras.commands)].filter((command) => !commandsIn({ checks: read }).includes(command));
    const checks = [...given.map(runCheckOf), ...read];
    if (checks.length === 0) return yield* Either.left("a goal needs a condition, such as: `npm test` passes");
    const fault = commandsIn({ checks }).map(faultOf).find(Boolean);
    if (fault !== undefined) return yield* Either.left(fault);
    const apart = Object.fromEntries(Object.entries(extras.limits ?? {}).filter(([, value]) => value !== undefined));
    return {
      condition: [...given.map((command) => `${spanOf(command)} exits 0`), words].filter(Boolean).join(", and "),
      checks,
      limits: { ...DEFAULT_LIMITS, ...apart, ...limits },
      ...rules,
    };
  });

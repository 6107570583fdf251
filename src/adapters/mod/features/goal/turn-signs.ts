import * as Effect from "effect/Effect";
import type { Move } from "../../../../core/goal/advance.ts";
import type { Happening } from "../../../../core/goal/machine.ts";
import type { Event } from "../../feature.ts";
import { Host } from "../../host.ts";

/** What the running turn has come to, if anything: a move for when it is complete, or work that it left running. */
export type TurnEnd = Move | { readonly kind: "waiting" } | { readonly kind: "api-error"; readonly reason: string };

export const isAgentAtWork = ({ background_tasks: tasks = [] }: Event<"classic.Stop">): boolean =>
  tasks.some(({ type, status }) => /agent|workflow/.test(type) && /running|pending/.test(status));

/** Completes when the host gives this hook up, as it does on Esc. */
export const aborted: Effect.Effect<undefined, never, Host> = Effect.flatMap(Host, ({ signal }) =>
  Effect.async<undefined>((resume) => {
    const onAbort = (): void => resume(Effect.succeed(undefined));
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort);
    return Effect.sync(() => signal.removeEventListener("abort", onAbort));
  }),
);

/** Why a turn that reached no verdict stops the goal. Stop is not raised after Esc, an API error or a refused permission. */
export const breakOf = (event: Event<"turn.complete">, end: TurnEnd | undefined): Happening => {
  if (event.reason === "aborted") return { kind: "paused", reason: "you interrupted it" };
  if (event.reason === "refusal") return { kind: "turn-failed", reason: "the model refused" };
  if (end?.kind === "api-error") return { kind: "turn-failed", reason: end.reason };
  return event.reason === "error"
    ? { kind: "turn-failed", reason: "the turn ended in an error" }
    : { kind: "paused", reason: "a permission was refused, or the turn was cut short" };
};

/** A refusal that comes with a message does not end the turn, so it is known by how the host's result starts. */
export const isRefusal = ({ message }: Event<"session.append">): boolean =>
  message.content.some(
    ({ type, is_error, content }) =>
      type === "tool_result" && is_error === true && String(content).startsWith("The user doesn't want to proceed"),
  );

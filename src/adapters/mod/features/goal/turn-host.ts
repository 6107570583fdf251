import * as Effect from "effect/Effect";
import { isResumable } from "../../../../core/goal/state.ts";
import { cautionsOf, verdictOf } from "../../../../core/goal/wording.ts";
import { threadFacts } from "../../../../core/thread/facts.ts";
import type { GoalStop, TurnHost } from "../../../../core/thread/goal-turns.ts";
import type { PluginServices } from "../../feature.ts";
import { callHost, Host, type HostCalls, show } from "../../host.ts";

/**
 * Starts a call that cannot be awaited, since it runs only once this hook has returned. The host must have taken it in by
 * then, or it skips this plugin's hooks for it; answering a later call twice shows that it has.
 */
const launch = <A>(call: (host: HostCalls) => Promise<A>) =>
  callHost(async (host) => {
    const started = { answer: call(host) };
    await host.session.turns().then(() => host.session.turns());
    return started;
  });

const submit: TurnHost<PluginServices>["submit"] = (text, refused) =>
  Effect.matchEffect(
    launch((host) => host.prompt.submit({ text }).then(({ drop }) => drop, String)),
    {
      onSuccess: ({ answer }) =>
        Effect.promise(() => answer).pipe(
          Effect.flatMap((cause) => (cause === undefined ? Effect.void : refused(cause))),
          Effect.forkDaemon,
        ),
      onFailure: ({ message }) => refused(message),
    },
  );

/** Under -p only a command's text reaches stdout, and `/goal` answers its own plugin with the verdict. */
const printVerdict = Effect.ignoreLogged(launch((host) => host.command.run({ command: "goal" }).catch(() => {})));

const showStop = ({ kind, goal }: GoalStop) => {
  const line = kind === "pause" ? `goal paused: ${goal.reason}` : verdictOf(goal);
  return Effect.forEach([...cautionsOf(goal), isResumable(goal) ? `${line}. /goal resume goes on.` : line], show);
};

export const TURN_HOST: TurnHost<PluginServices> = {
  submit,
  abort: (turnId) => Effect.ignoreLogged(callHost((host) => host.turn.abort({ turnId }))),
  announce: (stop) =>
    Effect.gen(function* () {
      yield* (yield* threadFacts).isInteractive ? showStop(stop) : printVerdict;
    }),
  // The host gives a hook up on Esc.
  interrupted: Effect.flatMap(Host, ({ signal }) =>
    Effect.async((resume) => {
      const onAbort = (): void => resume(Effect.void);
      if (signal.aborted) onAbort();
      signal.addEventListener("abort", onAbort);
      return Effect.sync(() => signal.removeEventListener("abort", onAbort));
    }),
  ),
};

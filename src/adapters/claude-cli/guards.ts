import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import * as ScopedRef from "effect/ScopedRef";
import { failOpen } from "../../core/domain/fail-open.ts";
import type { Agent } from "../../ports/agent.ts";
import { type Shell, ShellError, type ShellResult } from "../../ports/shell.ts";
import { type Guarded, OUTSIDE_HINT } from "../agent-cli/guards.ts";
import { type ClaudeStart, readClaudeSettings } from "../node/claude-settings.ts";
import { type Json, objectOf } from "../node/json-file.ts";
import { startRelay } from "./relay.ts";
import type { RelayCall } from "./relay-call.ts";

const hasSandbox = ({ sandbox }: Json): boolean => objectOf(sandbox).enabled === true;

/** Any other plugin may bring hooks. */
const hasHooks = ({ hooks, enabledPlugins }: Json): boolean =>
  Object.keys(objectOf(hooks)).some((event) => event.includes("ToolUse")) ||
  Object.entries(objectOf(enabledPlugins)).some(([name, isOn]) => isOn && !name.startsWith("trimtab@"));

/**
 * Only Claude Code knows its sandbox and its hooks, so where the settings speak of either, a second one is started to
 * lend them. It lasts from the end of one turn to the start of the next, and so sees the settings as they then are.
 */
export const guardClaude = (
  agent: Agent["Type"],
  start: ClaudeStart,
  outside: Shell["Type"],
): Effect.Effect<Guarded, never, Scope.Scope> =>
  Effect.gen(function* () {
    const lazyRelay = Effect.flatMap(Effect.context<Scope.Scope>(), (scope) =>
      Effect.cached(Effect.provide(startRelay(start), scope)),
    );
    const held = yield* ScopedRef.fromAcquire(lazyRelay);
    const renew = ScopedRef.set(held, lazyRelay);
    const ask = (call: RelayCall) => Effect.flatMap(Effect.flatten(ScopedRef.get(held)), (relay) => relay(call));
    const mayHave = (guard: (settings: Json) => boolean) =>
      Effect.match(readClaudeSettings(start), {
        onSuccess: (sources) => sources.some(({ settings }) => guard(settings)),
        onFailure: () => true,
      });
    const hasPluginFlag = start.args?.some((arg) => /^--(?:plugin-(?:dir|url)|agents?)\b/.test(arg));
    const screen = (kind: "pass" | "passFile") => (text: string, about: string) =>
      Effect.if(hasPluginFlag || mayHave(hasHooks), {
        onTrue: () => ask({ kind, text, about }) as Effect.Effect<string | undefined, string>,
        onFalse: () => Effect.succeed(text),
      }).pipe(failOpen("text that the user's hooks have not seen is not sent", Effect.succeed(undefined)));
    const unentered = (why: string) =>
      new ShellError({ reason: "not-started", message: `cannot enter Claude Code's sandbox: ${why}; ${OUTSIDE_HINT}` });

    return {
      agent: { ...agent, turn: (request) => Effect.zipRight(renew, agent.turn(request)) },
      checkShell: {
        run: (request) =>
          Effect.if(mayHave(hasSandbox), {
            onTrue: () =>
              Effect.mapError(ask({ kind: "run", request }), unentered) as Effect.Effect<ShellResult, ShellError>,
            onFalse: () => outside.run(request),
          }),
      },
      screen: { pass: screen("pass"), passFile: screen("passFile") },
    };
  });

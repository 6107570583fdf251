import type { EventName, NextResult } from "claude-code";
import * as Effect from "effect/Effect";
import * as FiberRef from "effect/FiberRef";
import * as ManagedRuntime from "effect/ManagedRuntime";
import type { Settings } from "../../../core/domain/settings.ts";
import { firstCallLineOf } from "../../../core/install/hook-log.ts";
import * as Thread from "../../../core/thread/facts.ts";
import { debugLoggersOf } from "../debug-log.ts";
import type { Event, Feature } from "../feature.ts";
import { attempt, type HostCalls } from "../host.ts";
import { portsOf } from "../ports/bind.ts";
import { chainOf } from "./chain.ts";

export type Dispatch = <E extends EventName>(
  name: E,
  host: HostCalls,
  event: Event<E>,
  next: (event: never) => Promise<unknown>,
) => Promise<NextResult<E>>;

export interface Plugin {
  readonly features: ReadonlyArray<Feature>;
  readonly settings: Settings;
}

/** Runs the features' hooks in one long-lived runtime, with ports bound afresh to each hook's `$`. */
const runnerOf = ({ features, settings }: Plugin): Dispatch => {
  const runtime = ManagedRuntime.make(Thread.layer);
  const wanted = new Set(features.flatMap(({ hooks }) => Object.keys(hooks)));
  const unheard = new Set(wanted);
  return <E extends EventName>(name: E, host: HostCalls, event: Event<E>, next: (event: never) => Promise<unknown>) => {
    const send = (changed: Event<E>) => next(changed as never) as Promise<NextResult<E>>;
    if (!wanted.has(name)) return send(event);
    if (unheard.delete(name)) host.ui.log(firstCallLineOf(name, [...unheard]), { to: "debug" });
    const last = (changed: Event<E>) => attempt(() => send(changed));
    const { agentId } = event as { readonly agentId?: string };
    // A first request takes some fifty hooks, so no layer is built for one.
    return runtime.runPromise(
      Effect.flatMap(Thread.Thread, (thread) =>
        Effect.provide(chainOf(features, name, last)(event), portsOf(host, settings, thread, agentId)),
      ).pipe(Effect.locally(FiberRef.currentLoggers, debugLoggersOf(host))),
    );
  };
};

/** No file can be read before a hook has its `$`, so the first hook builds the features, and the others wait for it. */
export const dispatchOf = (build: (host: HostCalls) => Promise<Plugin>): Dispatch => {
  let runner: Promise<Dispatch> | undefined;
  return (name, host, event, next) => {
    runner ??= build(host).then(runnerOf);
    return runner.then((run) => run(name, host, event, next));
  };
};

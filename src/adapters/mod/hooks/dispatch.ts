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

/** Runs the features' hooks in one long-lived runtime, with ports bound afresh to each hook's `$`. */
export const dispatchOf = (features: ReadonlyArray<Feature>, settings: Settings): Dispatch => {
  const runtime = ManagedRuntime.make(Thread.layer);
  const unheard = new Set(features.flatMap(({ hooks }) => Object.keys(hooks)));
  return <E extends EventName>(name: E, host: HostCalls, event: Event<E>, next: (event: never) => Promise<unknown>) => {
    if (unheard.delete(name)) host.ui.log(firstCallLineOf(name, [...unheard]), { to: "debug" });
    const last = (changed: Event<E>) => attempt(() => next(changed as never) as Promise<NextResult<E>>);
    const { agentId } = event as { readonly agentId?: string };
    // A first request takes some fifty hooks, so no layer is built for one.
    return runtime.runPromise(
      Effect.flatMap(Thread.Thread, (thread) =>
        Effect.provide(chainOf(features, name, last)(event), portsOf(host, settings, thread, agentId)),
      ).pipe(Effect.locally(FiberRef.currentLoggers, debugLoggersOf(host))),
    );
  };
};

import type { Args, EventName, Frozen, NextResult } from "claude-code";
import type * as Effect from "effect/Effect";
import type { Settings } from "../../core/domain/settings.ts";
import type { Thread } from "../../core/thread/facts.ts";
import type { HostError } from "./host.ts";
import type { HookPorts } from "./ports/bind.ts";

export type PluginServices = HookPorts | Thread;

export type Event<E extends EventName> = Frozen<Args<E>>;

/** The rest of the chain: the later features, other plugins, then the host. */
export type Next<E extends EventName> = (event: Event<E>) => Effect.Effect<NextResult<E>, HostError, PluginServices>;

/** One feature's part in an event. If it fails, it is logged and the event goes on as if it were not there. */
export type Hook<E extends EventName> = (
  event: Event<E>,
  next: Next<E>,
) => Effect.Effect<NextResult<E>, unknown, PluginServices>;

export type Hooks = { readonly [E in EventName]?: Hook<E> };

export interface Feature {
  readonly name: string;
  /** None when the feature is off. */
  readonly hooks: Hooks;
  /** Runs after `/trimtab off` or `on`. */
  readonly onSwitch?: Effect.Effect<unknown, unknown, PluginServices>;
  /** Its lines in `/trimtab`: the first follows its name, and says whether it is on. */
  readonly status: Effect.Effect<ReadonlyArray<string>, unknown, PluginServices>;
}

/** Called once when the plugin loads. */
export type FeatureOf = (settings: Settings) => Feature;

import type { Usage } from "../../core/domain/usage.ts";
import type { Part, Reply } from "./script.ts";

export interface Reading {
  readonly system: string;
  readonly tools: ReadonlyArray<string>;
  readonly parts: ReadonlyArray<Part>;
  /** The prompt's blocks in the order that a provider caches them. */
  readonly blocks: ReadonlyArray<string>;
  /** Requests share a cache only under the same key. Absent, nothing is cached. */
  readonly cacheKey: string | undefined;
  /** The blocks at which the cache keeps a prefix, by index. Absent, it keeps one at every block. */
  readonly breakpoints?: ReadonlySet<number>;
  /** Why the API would answer 400, whatever the script says. */
  readonly fault?: string | undefined;
  /** Whether the provider counts what it newly caches as a cache write. */
  readonly isWriteCounted: boolean;
}

export interface Answer {
  readonly id: string;
  readonly model: string;
  /** The tools that the request offered. */
  readonly tools: ReadonlyArray<string>;
  /** The blocks of the request that is answered. */
  readonly blocks: ReadonlyArray<string>;
  readonly reply: Reply;
  readonly usage: Usage;
}

/** One model API, as the scripted server speaks it. */
export interface Dialect {
  readonly path: RegExp;
  readonly read: (body: unknown) => Reading;
  readonly plain: (answer: Answer) => unknown;
  readonly events: (answer: Answer) => ReadonlyArray<{ readonly type: string; readonly [field: string]: unknown }>;
  readonly error: (status: number, message: string) => unknown;
}

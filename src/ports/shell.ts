import * as Context from "effect/Context";
import * as Data from "effect/Data";
import type * as Effect from "effect/Effect";

export interface ShellRequest {
  /** The program and its arguments. No shell reads them. */
  readonly argv: readonly [string, ...string[]];
  readonly cwd?: string | undefined;
  /** Set over the inherited environment. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Written to standard input, which is closed either way. */
  readonly stdin?: string | undefined;
  readonly timeoutMs: number;
}

export type ShellEnd =
  | { readonly kind: "exited"; readonly code: number }
  | { readonly kind: "timed-out" }
  | { readonly kind: "signalled"; readonly signal: string };

export interface ShellResult {
  readonly end: ShellEnd;
  readonly stdout: string;
  readonly stderr: string;
  /** It ran in an agent's sandbox, which may be why it failed. */
  readonly isSandboxed?: boolean | undefined;
}

export const isSuccess = ({ end }: ShellResult): boolean => end.kind === "exited" && end.code === 0;

/** The program never started. One that started and failed is a result. */
export class ShellError extends Data.TaggedError("ShellError")<{
  readonly reason: "not-found" | "not-started";
  readonly message: string;
}> {}

/** Runs one program to its end. Interruption and the timeout leave no child running. */
export class Shell extends Context.Tag("trimtab/Shell")<
  Shell,
  { readonly run: (request: ShellRequest) => Effect.Effect<ShellResult, ShellError> }
>() {}

import type { ShellRequest } from "../../ports/shell.ts";

/** What `trimtab run` asks of the relay plugin. `about` is the command that printed the text, or the file that holds it. */
export type RelayCall =
  | { readonly kind: "run"; readonly request: ShellRequest }
  | { readonly kind: "pass" | "passFile"; readonly text: string; readonly about: string };

export interface RelayAnswer {
  readonly value?: unknown;
  readonly error?: string;
}

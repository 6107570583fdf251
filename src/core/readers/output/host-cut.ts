import {
  CLAUDE_CHARS,
  type CompressInput,
  type Compression,
  compress,
  intentFor,
  MAX_IN_PLACE_OF_PREVIEW,
  unchanged,
} from "./compress.ts";
import { fit } from "./shorten.ts";
import { verbatimOf } from "./verbatim.ts";

/** How much of an output the host was about to show. */
export type HostView =
  | { readonly kind: "whole" }
  /** A long success: its first lines, and the path of the rest. */
  | { readonly kind: "preview"; readonly chars: number }
  /** A long failure: two pieces of its start, and no way to the rest. */
  | { readonly kind: "excerpt"; readonly chars: number }
  /** No host is at hand. Claude Code's sizes say what may go, and nothing has to fit. */
  | { readonly kind: "unknown" };

/** What Claude Code shows of a shell's output under its default settings. */
export const claudeViewOf = (output: string, exitCode: number): HostView => {
  const { whole, shown } = CLAUDE_CHARS[exitCode === 0 ? "success" : "failure"];
  return output.length <= whole ? { kind: "whole" } : { kind: exitCode === 0 ? "preview" : "excerpt", chars: shown };
};

/** What to show in place of the host's own view of an output. It is `unchanged` where the host's is as good. */
export const replacementOf = (input: CompressInput, view: HostView): Compression => {
  if (view.kind === "excerpt") {
    // The host has cut this one blindly already, so even a cut that loses facts loses fewer, and can be undone.
    const verbatim = verbatimOf(input.output, intentFor(input, true), input.wholeCommands ?? []);
    return verbatim && verbatim !== "too-large" ? unchanged(input.output, verbatim) : fit(input, view.chars);
  }
  const cut = compress({ ...input, isShownWhole: view.kind === "whole" });
  const isTooLong = view.kind === "preview" && cut.outcome === "compressed" && cut.outChars > MAX_IN_PLACE_OF_PREVIEW;
  return isTooLong ? unchanged(input.output, "no-gain", cut.formats) : cut;
};

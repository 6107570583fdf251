import type { CommandOutput } from "../../domain/command-output.ts";
import { type CompressOptions, compress } from "./compress.ts";
import { shorten } from "./shorten.ts";

/** How much of an output the host was about to show. */
export type HostView =
  | { readonly kind: "whole" }
  /** A long success: its first lines, and the path of the rest. */
  | { readonly kind: "preview" }
  /** A long failure: two pieces of its start, and no way to the rest. */
  | { readonly kind: "excerpt"; readonly chars: number };

/** Two previews' worth. Up to here all the facts cost less than the second call that a preview leads to. */
const MAX_IN_PLACE_OF_PREVIEW = 5_000;

/** What to show in place of the host's own view of an output, or `undefined` where the host's is as good. */
export const replacementOf = (
  input: CommandOutput & CompressOptions,
  view: HostView,
): { readonly text: string; readonly format: string } | undefined => {
  const compression = compress(input);
  const { text, format, outcome, reason } = compression;
  if (view.kind === "excerpt") {
    // The host has cut this one blindly already, so even a cut that loses facts loses fewer, and can be undone.
    const isLog = outcome === "compressed" || reason === "no-gain" || reason === "guard";
    return isLog ? { text: shorten(input, view.chars, compression), format } : undefined;
  }
  const fits = view.kind === "whole" || text.length <= MAX_IN_PLACE_OF_PREVIEW;
  return outcome === "compressed" && fits ? { text, format } : undefined;
};

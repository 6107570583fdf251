import type { CommandOutput } from "../../domain/command-output.ts";
import { type Compression, type CompressOptions, compress, unchanged } from "./compress.ts";
import { shorten } from "./shorten.ts";

/** How much of an output the host was about to show. */
export type HostView =
  | { readonly kind: "whole" }
  /** A long success: its first lines, and the path of the rest. */
  | { readonly kind: "preview"; readonly chars: number }
  /** A long failure: two pieces of its start, and no way to the rest. */
  | { readonly kind: "excerpt"; readonly chars: number };

/** Two previews' worth. Up to here all the facts cost less than the second call that a preview leads to. */
const MAX_IN_PLACE_OF_PREVIEW = 5_000;

/** What to show in place of the host's own view of an output. It is `unchanged` where the host's is as good. */
export const replacementOf = (input: CommandOutput & CompressOptions, view: HostView): Compression => {
  const compression = compress(input);
  const { text, formats, outcome, reason } = compression;
  if (view.kind === "excerpt") {
    // The host has cut this one blindly already, so even a cut that loses facts loses fewer, and can be undone.
    if (outcome === "unchanged" && reason !== "no-gain" && reason !== "guard") return compression;
    const fitted = shorten(input, view.chars, compression);
    return { ...compression, outcome: "compressed", text: fitted, outChars: fitted.length };
  }
  const fits = view.kind === "whole" || text.length <= MAX_IN_PLACE_OF_PREVIEW;
  return fits || outcome === "unchanged" ? compression : unchanged(input.output, "no-gain", formats);
};

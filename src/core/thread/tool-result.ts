import * as Effect from "effect/Effect";
import { Ledger } from "../../ports/ledger.ts";
import { Originals } from "../../ports/originals.ts";
import { failOpen } from "../domain/fail-open.ts";
import { hashOf } from "../domain/hash.ts";
import type { Settings } from "../domain/settings.ts";
import { type Compression, unchanged } from "../readers/output/compress.ts";
import { type HostView, replacementOf } from "../readers/output/host-cut.ts";
import { mentionsSavedOutput, savedNameOf } from "../readers/output/saved-name.ts";
import { MIN_CHARS } from "../readers/output/verbatim.ts";

/** A tool's result that is about to join a thread. */
export interface ArrivingResult {
  /** As the host names it. */
  readonly tool: string;
  /** It names the saved original, so the same call always gives the same bytes. */
  readonly callId: string;
  /** The command line, when the tool is a shell. */
  readonly command?: string | undefined;
  readonly exitCode: number;
  /** All that can be had of the output, which may be more than the host was about to show. */
  readonly output: string;
  readonly view: HostView;
  /** The host's own words around the output, which are never ours to cut. */
  readonly before?: string | undefined;
  readonly after?: string | undefined;
  /** Set when the host has saved the output itself. */
  readonly savedAt?: string | undefined;
}

/** When `outcome` is `unchanged` the host's own text stands. Otherwise `text` takes its place, whole. */
export interface ShownResult extends Compression {
  readonly savedAt?: string;
}

export type ResultSettings = Pick<
  Settings,
  "compress" | "compressWholeCommands" | "compressKeepLines" | "compressTools"
>;

/** Of the tools that are no shell. Read gives what the agent asked to see exactly, whatever the options say. */
export const isCompressedTool = (tool: string, { compressTools }: ResultSettings): boolean =>
  tool === "Grep" ||
  (tool !== "Read" &&
    compressTools.some((name) => (name.endsWith("*") ? tool.startsWith(name.slice(0, -1)) : tool === name)));

/** Why a result is left alone, where that can be told without reading it. */
const exemptionOf = ({ tool, command, output }: ArrivingResult, settings: ResultSettings): Compression["reason"] => {
  if (output.length < MIN_CHARS) return "short";
  if (!settings.compress || (command === undefined && !isCompressedTool(tool, settings))) return "not-listed";
  return command === undefined && mentionsSavedOutput(output) ? "read" : undefined;
};

const saveThenCut = (result: ArrivingResult, settings: ResultSettings) =>
  Effect.gen(function* () {
    const { tool, command = "", exitCode, output, view, before, after } = result;
    const originals = yield* Originals;
    const name = savedNameOf(hashOf(result.callId));
    const savedAt = result.savedAt ?? (yield* originals.pathOf(name));
    const options = { wholeCommands: settings.compressWholeCommands, keepLines: settings.compressKeepLines };
    const cut = replacementOf({ command, exitCode, output, savedAt, isSearch: tool === "Grep", ...options }, view);
    if (cut.outcome === "unchanged") return cut;
    if (result.savedAt === undefined) yield* originals.save(name, output);

    const frame = (before ?? "") + (after ?? "");
    const text = (before ?? "") + (after === undefined ? cut.text : cut.text.trimEnd() + after);
    const hostChars = frame.length + ("chars" in view ? view.chars : output.length);
    const sizes = { originalChars: output.length, hostChars, shownChars: text.length };
    yield* (yield* Ledger).record({ kind: "compression", format: cut.format, ...sizes });
    return { ...cut, text, savedAt };
  });

/** Decides what the model reads of a result. Nothing is cut until the whole output is saved, and no fault escapes. */
export const receiveResult = (
  result: ArrivingResult,
  settings: ResultSettings,
): Effect.Effect<ShownResult, never, Originals | Ledger> => {
  const exemption = exemptionOf(result, settings);
  if (exemption) return Effect.succeed(unchanged(result.output, exemption));
  const whole = Effect.succeed(unchanged(result.output, "not-saved"));
  return saveThenCut(result, settings).pipe(failOpen("the output is passed on whole", whole));
};

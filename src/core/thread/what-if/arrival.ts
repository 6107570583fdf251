import type { PruneMode } from "../../domain/settings/prune.ts";
import type { Settings } from "../../domain/settings.ts";
import type { AgentName, ToolResult } from "../../domain/transcript-event.ts";
import type { Piece } from "../../prune/history.ts";
import { claudeResultPieceOf } from "../../prune/pieces.ts";
import { makeView, type View } from "../../prune/repeats.ts";
import { makeCommandReader } from "../../readers/history/codex-commands.ts";
import { intentOf } from "../../readers/output/intent.ts";
import { codexPiecesOf, receiveCodexText } from "../codex-result.ts";
import { replayed, replayedResultOf } from "../replayed-result.ts";
import { thinResult } from "../thinned-result.ts";

/** One text of a recorded result, on its way through the workflows that its host's adapter calls. */
export interface Arrival {
  readonly recorded: string;
  /** The compressor does the same in every mode, so it runs once. */
  readonly compressed: string;
  readonly shownOf: (mode: PruneMode, view: View) => Shown;
}

interface Shown {
  /** What the model reads in the end. */
  readonly text: string;
  /** The part of it that a pointer can replace, and the lines that a later result can repeat. */
  readonly whole: Piece;
  readonly printed: Piece;
}

type Arrivals = (result: ToolResult) => ReadonlyArray<Arrival>;

/** It was cut as it was recorded, and that saving is on the recorded bill. */
const isOurs = (text: string): boolean => text.includes("[trimtab: ");

// Claude Code's own cuts:  "<persisted-output>"    "... [12345 characters truncated] ..."
const CUT_BY_CLAUDE = /^<persisted-output>|\.\.\. \[\d+ (?:characters|lines) truncated\] \.\.\./;

const claudeArrivalOf = ({ call, text, isError, runs: [run] }: ToolResult, settings: Settings): Arrival => {
  const { tool, id: callId } = call;
  const { output = text, exitCode = 0, command } = run ?? {};
  const arriving = { tool, callId, command, exitCode, output, before: text.slice(0, text.length - output.length) };
  // The plugin works from the whole of an output that the host has cut, and a transcript lacks that.
  const cut = CUT_BY_CLAUDE.test(text)
    ? undefined
    : replayedResultOf({ ...arriving, view: { kind: "whole" } }, settings);
  const compressed = cut === undefined || cut.outcome === "unchanged" ? text : cut.text;
  const piece = claudeResultPieceOf(call, compressed, isError);
  return {
    recorded: text,
    compressed,
    shownOf: (mode, view) => {
      const isFileText = mode === "max" && command !== undefined && intentOf(command).reads;
      const shown = isOurs(text)
        ? (piece.text ?? "")
        : replayed(thinResult({ tool, piece, isFileText, view: () => view }, mode));
      const whole = shown === piece.text ? piece : claudeResultPieceOf(call, shown, isError);
      return { text: shown + compressed.slice(piece.chars), whole, printed: whole };
    },
  };
};

const makeCodexArrivals = (settings: Settings): Arrivals => {
  const commandOf = makeCommandReader();
  return ({ call: { id: callId, tool, input: fields }, text: joined, texts = [joined] }) => {
    const input = typeof fields.input === "string" ? fields.input : JSON.stringify(fields);
    const call = { id: callId, tool, input, command: commandOf({ tool, input, texts }) };
    return texts.map((recorded, at) => {
      const id = at === 0 ? callId : `${callId}/${at}`;
      const receive = (text: string, changed: Partial<Settings>, view = makeView()): string =>
        isOurs(recorded)
          ? text
          : replayed(receiveCodexText({ call, text, id, view: () => view }, { ...settings, ...changed }));
      const compressed = receive(recorded, { prune: "off" });
      return {
        recorded,
        compressed,
        shownOf: (prune, view) => {
          const text = receive(compressed, { prune, compress: false }, view);
          return { text, ...codexPiecesOf(call, text, id) };
        },
      };
    });
  };
};

/** Takes one thread's results, in order. */
export const makeArrivals = (agent: AgentName, settings: Settings): Arrivals =>
  agent === "codex" ? makeCodexArrivals(settings) : (result) => [claudeArrivalOf(result, settings)];

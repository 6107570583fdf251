import * as Effect from "effect/Effect";
import type { Progress } from "../../ports/agent.ts";
import type { Colours } from "../output.ts";
import { nameOf } from "./bill.ts";

export interface ProgressView {
  readonly onProgress: (progress: Progress) => void;
  readonly onNote: (line: string) => Effect.Effect<void>;
}

const LINE_CHARS = 200;

/** What a call is about: for most tools, the first text that they take. */
const subjectOf = (input: Readonly<Record<string, unknown>>): string =>
  [input.command, input.file_path, ...Object.values(input)].find((value) => typeof value === "string") ?? "";

/** One line for each thing that happens. The agent's last words are its answer, so words wait until more follows. */
export const progressViewOf = (show: (line: string) => void, { dim }: Colours): ProgressView => {
  let words: string | undefined;
  const showDim = (text: string): void => show(dim(`  ${nameOf(text, LINE_CHARS)}`));
  return {
    onProgress: (progress) => {
      if (words !== undefined) showDim(words);
      words = progress.kind === "text" ? progress.text : undefined;
      if (progress.kind === "tool-call") showDim(`${progress.tool}: ${subjectOf(progress.input)}`);
      if (progress.kind === "notice") showDim(`! ${progress.text}`);
    },
    onNote: (text) =>
      Effect.sync(() => {
        words = undefined;
        for (const line of text.split("\n")) show(`trimtab: ${nameOf(line, 2 * LINE_CHARS)}`);
      }),
  };
};

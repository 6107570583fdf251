import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import * as Effect from "effect/Effect";
import { filesBelow, transcriptFoldersOf, type Walk } from "../../adapters/transcript/find.ts";
import { surveyTranscripts, TRANSCRIPT_NAME } from "../../adapters/transcript/survey.ts";
import type { CommandOutput } from "../../core/domain/command-output.ts";
import { PRICES_DATE } from "../../core/domain/prices/table.ts";
import { settingsOf } from "../../core/domain/settings.ts";
import { makeAudit } from "../../core/measure/audit/audit.ts";
import { replayedResultOf } from "../../core/thread/replayed-result.ts";
import { badInput, EXIT_CODES, type Failure } from "../failure.ts";
import { coloursOf, note, print, printJson } from "../output.ts";
import { type CliCommand, defineCommand } from "../parsing/command.ts";
import { json } from "../parsing/flag.ts";
import { selectionFieldsOf, selectionFlags, selectionOf } from "../parsing/selection.ts";
import { auditTextOf } from "../views/audit.ts";
import { loadPrices } from "../wiring/prices.ts";

/** A file that is named is read whatever it is called. A thread's file brings its subagents, which lie beside it. */
const filesAt = (path: string): Effect.Effect<Walk, Failure> =>
  Effect.gen(function* () {
    const found = yield* Effect.tryPromise({
      try: () => stat(path),
      catch: (error) => badInput(`cannot read ${path}: ${(error as Error).message}`),
    });
    if (found.isDirectory()) return yield* filesBelow([path], TRANSCRIPT_NAME);
    const beside = yield* filesBelow(path.endsWith(".jsonl") ? [path.slice(0, -".jsonl".length)] : [], TRANSCRIPT_NAME);
    return { ...beside, files: [{ path, bytes: found.size, modifiedMs: found.mtimeMs }, ...beside.files] };
  });

const DEFAULTS = settingsOf({}).settings;

/** The findings add the saved original's path themselves. */
const compress = (run: CommandOutput) =>
  replayedResultOf({ ...run, tool: "Bash", callId: "", savedAt: "", view: { kind: "whole" } }, DEFAULTS);

/** One line of the terminal, drawn again whenever its text changes. */
const makeProgress = (): ((text: string) => void) => {
  let shown = "";
  return (text) => {
    if (process.stderr.isTTY && text !== shown) process.stderr.write(`\r\u001b[K${text}`);
    shown = text;
  };
};

export const command: CliCommand = defineCommand({
  name: "audit",
  summary: "Show what filled the context in your Claude Code and Codex transcripts.",
  operands: "[PATH]",
  details:
    "PATH is a transcript or a folder of them. Without one, both hosts' own folders are read.\nNothing is written, and nothing leaves the machine.",
  examples: ["trimtab audit", "trimtab audit --since 7d --project .", "trimtab audit ~/.codex/sessions --json"],
  flags: { ...selectionFlags, json },
  run: (flags, [given, ...more]) =>
    Effect.gen(function* () {
      if (more.length > 0) return yield* badInput("audit takes one PATH. See trimtab audit --help.");
      const places = given === undefined ? Object.values(transcriptFoldersOf(process.env)).flat() : [resolve(given)];
      // Nearly all that is parsed is garbage at once, and V8 would let it pile up to four times what is in use.
      setFlagsFromString("--heap-growing-percent=20");
      const selection = selectionOf(flags);
      const audit = makeAudit({ sinceMs: selection.sinceMs, overrides: yield* loadPrices, compress });
      const walk = yield* given === undefined ? filesBelow(places, TRANSCRIPT_NAME) : filesAt(resolve(given));
      for (const folder of walk.closed) yield* note(`trimtab: skipped ${folder}: it cannot be listed`);

      const showProgress = makeProgress();
      const read = yield* surveyTranscripts(walk.files, selection, audit, (done) =>
        showProgress(`Reading transcripts: ${Math.floor(done * 100)}%`),
      ).pipe(Effect.ensuring(Effect.sync(() => showProgress(""))));
      const report = audit.report();

      if (flags.json) {
        yield* printJson("done", { ...selectionFieldsOf(flags), pricesDate: PRICES_DATE, read, ...report });
      } else {
        yield* print(auditTextOf(report, read, places, coloursOf(process.stdout)));
      }
      return EXIT_CODES.done;
    }),
});

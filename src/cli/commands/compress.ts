import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import * as Effect from "effect/Effect";
import { runMerged } from "../../adapters/node/merged-output.ts";
import { countOf } from "../../core/domain/count.ts";
import { failOpen } from "../../core/domain/fail-open.ts";
import { isSet } from "../../core/domain/settings/layers.ts";
import { unchanged } from "../../core/readers/output/compress.ts";
import { MAX_CHARS, MAX_LINES } from "../../core/readers/output/verbatim.ts";
import { quote } from "../../core/readers/shell/quote.ts";
import { originalsInStateFolder } from "../../core/thread/saved-output.ts";
import { receiveResult } from "../../core/thread/tool-result.ts";
import { Ledger } from "../../ports/ledger.ts";
import { Originals } from "../../ports/originals.ts";
import { Store } from "../../ports/store.ts";
import { badInput, EXIT_CODES } from "../failure.ts";
import { note, printJson, write } from "../output.ts";
import { type CliCommand, defineCommand } from "../parsing/command.ts";
import * as Flag from "../parsing/flag.ts";
import { loadSettingsQuietly } from "../wiring/configuration.ts";

/** Holds an output until it passes the limit. From then on, all of it goes straight to `overflow`. */
const collectorOf = (overflow: NodeJS.WriteStream) => {
  const chunks: Buffer[] = [];
  let size = 0;
  return {
    add: (chunk: Buffer): void => {
      size += chunk.length;
      chunks.push(chunk);
      if (size > MAX_CHARS) overflow.write(Buffer.concat(chunks.splice(0)));
    },
    held: (): Buffer => Buffer.concat(chunks),
    size: (): number => size,
  };
};

const readInput = (onBytes: (bytes: Buffer) => void): Effect.Effect<void, Error> =>
  Effect.async((resume) => {
    process.stdin
      .on("data", onBytes)
      .once("end", () => resume(Effect.void))
      .once("error", ({ message }) => resume(badInput(`cannot read standard input: ${message}`)));
  });

/** What a shell reports for a command whose reader has left. */
const BROKEN_PIPE = 141;

const readerLeaving = (stream: NodeJS.WriteStream): Effect.Effect<number> =>
  Effect.async((resume) => {
    stream.on("error", ({ code }: NodeJS.ErrnoException) => code === "EPIPE" && resume(Effect.succeed(BROKEN_PIPE)));
  });

export const command: CliCommand = defineCommand({
  name: "compress",
  summary: "Shorten a command's output, keeping its facts.",
  operands: "[-- CMD…]",
  details:
    "Reads an output from standard input, or runs CMD, with no shell, and exits with its code. " +
    "An output that cannot be shortened safely comes back byte for byte.",
  examples: ["trimtab compress -- npm test", 'trimtab compress --command "pytest -v" --exit-code 1 < pytest.log'],
  flags: {
    command: Flag.text("CMD", "The command that printed the input. It is only a hint."),
    exitCode: Flag.count("N", [-255, 255], "That command's exit code. The default is 0."),
    keep: Flag.texts("TEXT", "Always keep a line that holds this text."),
    json: Flag.json,
  },
  run: (flags, operands) =>
    Effect.gen(function* () {
      const runs = operands.length > 0;
      if (runs && (flags.command !== undefined || flags.exitCode !== undefined)) {
        return yield* badInput("--command and --exit-code describe standard input: give them, or -- CMD, but not both");
      }
      if (!runs && process.stdin.isTTY) return yield* badInput("pipe an output in, or name a command to run after --");
      // The command's own work and exit code do not hang on our settings.
      const settings = yield* runs
        ? failOpen("the output is passed on whole", Effect.succeed(undefined))(loadSettingsQuietly)
        : loadSettingsQuietly;

      const raw = flags.json ? process.stderr : process.stdout;
      const collector = collectorOf(raw);
      const exitCode = yield* (
        runs ? runMerged(operands, collector.add) : Effect.as(readInput(collector.add), flags.exitCode ?? 0)
      ).pipe(
        Effect.onInterrupt(() => write(raw, collector.held())),
        Effect.raceFirst(readerLeaving(raw)),
      );

      const bytes = collector.held();
      const isTooLarge = collector.size() > MAX_CHARS;
      const isText = !isTooLarge && isUtf8(bytes);
      const { outcome, ...result } = yield* Effect.gen(function* () {
        const size = collector.size();
        if (!isText) return { ...unchanged("", isTooLarge ? "too-large" : "binary"), inChars: size, outChars: size };
        if (settings === undefined) return unchanged(bytes.toString(), "bad-settings");
        return yield* receiveResult(
          {
            tool: "compress",
            // There is no call, and the same output is always saved under the same name.
            callId: createHash("sha256").update(bytes).digest("hex"),
            command: runs ? quote(operands) : (flags.command ?? ""),
            exitCode,
            output: bytes.toString(),
            view: { kind: "unknown" },
          },
          {
            ...settings,
            compress: !isSet(process.env.TRIMTAB_OFF),
            compressKeepLines: [...settings.compressKeepLines, ...flags.keep],
          },
        ).pipe(
          Effect.provideService(Originals, originalsInStateFolder(yield* Store)),
          // Whether a model reads this output is not known, so no saving is claimed for it.
          Effect.provideService(Ledger, { record: () => Effect.void }),
        );
      });

      if (!flags.json) yield* write(raw, outcome === "compressed" ? result.text : bytes);
      else if (isText) yield* printJson(outcome, { exitCode, ...result });
      else
        yield* printJson(outcome, {
          exitCode,
          ...result,
          text: null,
          base64: isTooLarge ? null : bytes.toString("base64"),
        });
      if (isTooLarge)
        yield* note(`trimtab: the output is over ${MAX_CHARS / 1024 / 1024} MiB, so it was passed on whole`);
      else if (result.reason === "too-large")
        yield* note(`trimtab: the output has over ${countOf(MAX_LINES)} lines, so it was passed on whole`);
      return runs ? exitCode : EXIT_CODES.done;
    }),
});

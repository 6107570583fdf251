import * as Effect from "effect/Effect";
import { addBills, billOf, NO_BILL } from "../../../core/domain/bill.ts";
import { countsOf, NO_USAGE } from "../../../core/domain/usage.ts";
import type { ShellError } from "../../../ports/shell.ts";
import { makeStage } from "../../scripted/launcher.ts";
import { callTool, type Script, say } from "../../scripted/script.ts";
import { type NoRequestError, runClaude } from "../measure/first-request.ts";

/** Long enough to be pruned under the default settings, and short of where the host would compact. */
export const READS = 70;
const LINES = 300;

const pathOf = (file: number): string => `src/module-${file}.js`;

const sourceOf = (file: number): string =>
  Array.from(
    { length: LINES },
    (_, line) => `export const rate_${file}_${line} = lookUp("table", ${file}, ${line});\n`,
  ).join("");

const script: Script = ({ parts }) => {
  const read = parts.filter(({ kind }) => kind === "tool-result").length;
  return read < READS ? callTool("Read", { file_path: pathOf(read) }) : say("I have read them all.");
};

/** What was seen of one long thread. Tokens are the scripted model's estimates from each request's size. */
export interface LongThread {
  readonly lastRequestTokens: number;
  /** At list prices, with the cache's reads and writes as the scripted model served them. */
  readonly costUsd: number;
}

/** Has real Claude Code read one file after another in one thread. */
export const runLongThread = (flags: ReadonlyArray<string>): Effect.Effect<LongThread, ShellError | NoRequestError> =>
  Effect.gen(function* () {
    const files = Object.fromEntries(Array.from({ length: READS }, (_, file) => [pathOf(file), sourceOf(file)]));
    const stage = yield* makeStage({ script, files });
    yield* runClaude(stage, "Read every module.", ["--permission-mode", "manual", ...flags]);
    const { requests } = stage.model;
    return {
      lastRequestTokens: countsOf(requests.at(-1)?.usage ?? NO_USAGE).totalInput,
      costUsd: requests.reduce((bill, { model, usage }) => addBills(bill, billOf(model, usage, {})), NO_BILL).usd,
    };
  }).pipe(Effect.scoped);

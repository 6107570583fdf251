import * as Effect from "effect/Effect";
import { examine } from "../../adapters/lab/doctor/examine.ts";
import { EXIT_CODES } from "../failure.ts";
import { coloursOf, note, print, printJson } from "../output.ts";
import { type CliCommand, defineCommand } from "../parsing/command.ts";
import * as Flag from "../parsing/flag.ts";
import { tableOf } from "../views/table.ts";
import { loadSettings } from "../wiring/configuration.ts";

export const command: CliCommand = defineCommand({
  name: "doctor",
  summary: "Prove the set-up, with a scripted run of real Claude Code.",
  details: "It needs no account and calls no model. It exits 1 if a check failed; a note fails nothing.",
  examples: ["trimtab doctor"],
  flags: { json: Flag.json },
  run: ({ json }) =>
    Effect.gen(function* () {
      yield* note("Running Claude Code against the scripted model…");
      const findings = yield* examine(loadSettings);
      const outcome = findings.some(({ status }) => status === "failed") ? "failed" : "done";
      const { green, yellow, red } = coloursOf(process.stdout);
      const paint = { ok: green, note: yellow, failed: red };
      const rows = findings.map(({ status, check, detail }) => [paint[status](status), check, detail]);
      yield* json ? printJson(outcome, { findings }) : print(tableOf(rows, "lll"));
      return EXIT_CODES[outcome];
    }),
});

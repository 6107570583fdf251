import { runShell, type Script, say } from "../../src/adapters/scripted/script.ts";
import { addUsage, countsOf, NO_USAGE } from "../../src/core/domain/usage.ts";
import { weightOf } from "../../src/core/memory/policy.ts";
import { openWorld } from "./open-world.ts";

export const FIRST_RULE = "Never edit anything under db/seeds";

/** How many tool results of how many bytes each turn takes. */
export const LOADS = { light: { results: 1, bytes: 200 }, heavy: { results: 6, bytes: 8192 } };
type Load = (typeof LOADS)[keyof typeof LOADS];

const SOURCE = Array.from({ length: 400 }, (_, at) => `export const value${at} = compute(${at * 7919});\n`).join("");

/** Reads a file a request at a time, and then answers. */
const scriptOf = ({ results, bytes }: Load): Script => {
  let step = 0;
  return () =>
    step++ % (results + 1) < results
      ? runShell(`head -c ${bytes} source.ts`)
      : say("I read the module and changed the step that was asked for. The tests pass.");
};

const promptOf = (turn: number) =>
  turn === 1 ? `Port the importer to the new schema. ${FIRST_RULE}.` : `Now port step ${turn} of the importer.`;

/** Runs a chain through `trimtab run` and the real Codex, and gives for each turn what the server saw and what was reported. */
export const runChain = async (memory: string, load: Load, length: number) => {
  const world = await openWorld({ script: scriptOf(load), files: { "source.ts": SOURCE } });
  try {
    const turns = [];
    for (let turn = 1; turn <= length; turn++) {
      const from = world.requests.length;
      const ran = await world.trimtab(["run", "--agent=codex", `--memory=${memory}`, "--json", "--", promptOf(turn)]);
      if (ran.code !== 0) throw new Error(ran.stderr);
      const requests = world.requests.slice(from);
      const usage = requests.reduce((sum, it) => addUsage(sum, it.usage ?? NO_USAGE), NO_USAGE);
      turns.push({
        report: JSON.parse(ran.stdout),
        served: countsOf(usage),
        weighted: weightOf(requests[0].model, usage),
        chars: requests.reduce((sum, { body }) => sum + JSON.stringify(body).length, 0),
        lastText: requests.at(-1)?.text,
      });
    }
    return turns;
  } finally {
    await world.close();
  }
};

export const sumOf = <T>(items: T[], valueIn: (item: T) => number) => items.reduce((sum, it) => sum + valueIn(it), 0);

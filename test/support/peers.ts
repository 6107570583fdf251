import { tableOf } from "../../src/cli/views/table.ts";
import { CLI_FILE } from "./cli-file.ts";
import { openWorld } from "./open-world.ts";
import { type Case, lostFrom } from "./preservation.ts";

// Headroom is a library, so one process takes all the cases. It is given each as the result of a Bash call.
const HEADROOM = `
import json, sys
from headroom import compress
def shown(case):
    call = {"type": "tool_use", "id": "a", "name": "Bash", "input": {"command": case["command"]}}
    result = {"type": "tool_result", "tool_use_id": "a", "content": case["output"], "is_error": case["exitCode"] != 0}
    messages = [{"role": "user", "content": "Run it."}, {"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
    return compress(messages, **json.loads(sys.argv[1])).messages[-1]["content"][0]["content"]
print(json.dumps([shown(case) for case in json.load(sys.stdin)]))`;

const CASE_TIMEOUT_MS = 20_000;

type Run = (argv: string[], stdin?: string, timeoutMs?: number) => Promise<string>;

const oneByOne = async (cases: Case[], cut: (recorded: Case) => Promise<string>) => {
  const texts: string[] = [];
  for (const recorded of cases) texts.push(await cut(recorded));
  return texts;
};

const headroomOf = (name: string, options: object) => ({
  name,
  version: ["python3", "-c", "import importlib.metadata as it; print(it.version('headroom-ai'))"],
  cut: async (cases: Case[], run: Run): Promise<string[]> =>
    JSON.parse(await run(["python3", "-c", HEADROOM, JSON.stringify(options)], JSON.stringify(cases))),
});

const PEERS = [
  {
    name: "trimtab",
    version: [process.execPath, CLI_FILE, "--version"],
    cut: (cases: Case[], run: Run) =>
      oneByOne(cases, ({ command, exitCode, output }) =>
        run([process.execPath, CLI_FILE, "compress", "--command", command, "--exit-code", `${exitCode}`], output),
      ),
  },
  {
    name: "tokenjuice",
    version: ["tokenjuice", "--version"],
    cut: (cases: Case[], run: Run) =>
      oneByOne(cases, async ({ name, command, exitCode, output }) => {
        const input = JSON.stringify({ toolName: "exec", command, combinedText: output, exitCode });
        const reply = await run(["tokenjuice", "reduce-json"], input, CASE_TIMEOUT_MS).catch(({ message }) =>
          console.log(`${name} counts as left whole: ${message.trim()}`),
        );
        return reply ? JSON.parse(reply).inlineText : output;
      }),
  },
  headroomOf("headroom-ai", {}),
  headroomOf("headroom-ai, agent mode", { mode: "agent" }),
];

/** Sets trimtab beside each peer that is on PATH. They run in an empty HOME, with their requests sent to a closed port. */
export const comparePeers = async (cases: Case[]) => {
  const world = await openWorld();
  const run: Run = async (argv, stdin = "", timeoutMs = 150_000) => {
    const { code, stdout, stderr } = await world.run(argv as [string, ...string[]], { stdin, timeoutMs });
    if (code !== 0) throw new Error(`${argv[0]} ended with ${code}: ${stderr}`);
    return stdout;
  };
  const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
  const facts = sum(cases.map(({ mustKeep }) => mustKeep.length));
  const exact = cases.filter(({ verbatim }) => verbatim);
  const rows = [];
  try {
    for (const { name, version, cut } of PEERS) {
      const number = await run(version).then(
        (text) => /\d+\.\d+\.\d+/.exec(text)?.[0],
        () => undefined,
      );
      if (number === undefined) {
        console.log(`${name} is not installed.`);
        continue;
      }
      const started = performance.now();
      const texts = await cut(cases, run);
      const ms = (performance.now() - started) / cases.length;
      const lost = cases.map((recorded, at) => lostFrom(texts[at], recorded).length);
      const whole = exact.filter((recorded) => texts[cases.indexOf(recorded)].trim() === recorded.output.trim());
      rows.push([
        name,
        number,
        (sum(texts.map(({ length }) => length)) / sum(cases.map(({ output }) => output.length))).toFixed(3),
        `${facts - sum(lost)}/${facts}`,
        `${lost.filter((count) => count === 0).length}/${cases.length}`,
        `${whole.length}/${exact.length}`,
        ms.toFixed(0),
      ]);
    }
  } finally {
    await world.close();
  }
  const header = ["peers", "version", "out/in", "facts", "cases with all", "data whole", "ms a case"];
  console.log(`\n${tableOf([header, ...rows], "llrrrrr")}`);
  console.log("trimtab was tuned on these cases, and a fact counts only in the tool's own words.");
  console.log("Times include a process's start for each case, but Headroom's only one for all.");
};

import { callTool } from "../../src/adapters/scripted/script.ts";
import { tableOf } from "../../src/cli/views/table.ts";
import { countOf } from "../../src/core/domain/count.ts";
import { compress } from "../../src/core/readers/output/compress.ts";
import { replacementOf } from "../../src/core/readers/output/host-cut.ts";
import { groupsOf } from "../../src/core/readers/output/line.ts";
import { inOrder } from "../support/in-order.ts";
import { openWorld } from "../support/open-world.ts";
import { type Case, caseOf, casesOf, lostFrom, SETS } from "../support/preservation.ts";

// As long as the path that the plugin names in its closing note.
const savedAt = `/home/dev/.claude/projects/-home-dev-project/${"0".repeat(36)}/tool-results/trimtab-0123456789.txt`;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const ends = (text: string, chars: number) =>
  text.length <= chars ? text : text.slice(0, chars / 2) + text.slice(-chars / 2);

/** Claude Code's rules for a Bash result, applied here rather than run. */
const hostOf = ({ output, exitCode }: Case) => {
  if (exitCode !== 0 && output.length > 10_000) {
    return { text: ends(output.slice(0, 30_000), 10_000), view: { kind: "excerpt", chars: 10_000 } as const };
  }
  if (output.length <= 30_000) return { text: output, view: { kind: "whole" } as const };
  return { text: `${savedAt}\n${output.slice(0, 2_000)}`, view: { kind: "preview", chars: 2_000 } as const };
};

const scoreOf = (recorded: Case) => {
  const { text, format } = compress({ ...recorded, savedAt });
  const host = hostOf(recorded);
  const replacement = replacementOf({ ...recorded, savedAt }, host.view);
  const plugin = replacement.outcome === "compressed" ? replacement.text : host.text;
  return { recorded, format, text, cut: ends(recorded.output, text.length), host: host.text, plugin };
};

type Score = ReturnType<typeof scoreOf>;

const rowOf = (name: string, scores: Score[]) => {
  const facts = sum(scores.map(({ recorded }) => recorded.mustKeep.length));
  const kept = (key: "text" | "cut" | "host" | "plugin") =>
    `${facts - sum(scores.map((score) => lostFrom(score[key], score.recorded).length))}/${facts}`;
  const chars = (key: "text" | "host" | "plugin") => sum(scores.map((score) => score[key].length));
  const ratio = chars("text") / sum(scores.map(({ recorded }) => recorded.output.length));
  const middle = median(scores.map(({ text, recorded }) => text.length / recorded.output.length));
  const ratios = [ratio, middle].map((value) => value.toFixed(3));
  return [
    name,
    `${scores.length}`,
    ...ratios,
    kept("text"),
    kept("cut"),
    (chars("plugin") / chars("host")).toFixed(3),
    kept("plugin"),
    kept("host"),
  ];
};

const preservation = () => {
  console.log("Facts are model-labelled. Sizes include the closing note. Head+tail is cut to the same size as ours.");
  console.log("The last three columns apply Claude Code's size rules to each case.");
  const header = ["cases", "out/in", "median", "facts", "head+tail", "plugin/host", "plugin facts", "host facts"];
  for (const set of SETS) {
    const scores = casesOf(set).map(scoreOf);
    const formats = [...groupsOf(scores, ({ format }) => format)].map(([format, group]) => rowOf(format, group));
    console.log(`\n${tableOf([[set, ...header], ...formats.sort(), rowOf("all", scores)], "lrrrrrrrr")}`);
  }
};

const MB = 1_000_000;
const filled = (text: string, chars: number) => text.repeat(Math.ceil(chars / text.length)).slice(0, chars);

/** Processor time, which a busy machine disturbs less than the clock. */
const millisecondsOf = (output: string) => {
  const before = process.cpuUsage();
  compress({ command: "make", exitCode: 1, output });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
};

const scaling = () => {
  const samples = ["server-log-rare-error", "pytest-verbose", "make-gcc-error"].map((name) => [
    name,
    caseOf(`corpus/${name}`).output,
  ]);
  const rows = [...samples, ["one line", "error at a.b:1 "]].map(([name, text]) => {
    const small = median([1, 2, 3].map(() => millisecondsOf(filled(text, MB))));
    const large = millisecondsOf(filled(text, 10 * MB));
    return [name, small.toFixed(0), large.toFixed(0), (large / small).toFixed(1)];
  });
  console.log(`\n${tableOf([["processor time", "1 MB, ms", "10 MB, ms", "ratio"], ...rows], "lrrr")}`);
};

const realHost = async () => {
  const pytest = caseOf("corpus/pytest-verbose");
  const files = {
    Makefile: "test:\n\t@cat pytest.log; exit 1\nlarge:\n\t@cat large.log; exit 1\n",
    "pytest.log": pytest.output,
    "large.log": filled(caseOf("corpus/server-log-rare-error").output, MB),
  };
  const rows = [];
  for (const plugin of [false, {}] as const) {
    const times: number[] = [];
    const steps = inOrder(["make test", "make large"].map((command) => callTool("Bash", { command })));
    const world = await openWorld({
      files,
      script: (request) => {
        times.push(performance.now());
        return steps(request);
      },
    });
    await world.claude("go", { plugin, allow: ["Bash"] }).finally(world.close);
    const shown = world.mainRequests()[1].parts.find((part) => part.kind === "tool-result")?.text ?? "";
    const facts = `${pytest.mustKeep.length - lostFrom(shown, pytest).length}/${pytest.mustKeep.length}`;
    rows.push([plugin ? "trimtab" : "stock", countOf(shown.length), facts, (times[2] - times[1]).toFixed(0)]);
  }
  console.log(
    `\n${tableOf([["real claude", "make test, characters", "facts", "a 1 MB failure's turn, ms"], ...rows], "lrrr")}`,
  );
};

export async function bench() {
  preservation();
  scaling();
  await realHost();
}

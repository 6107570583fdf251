import { expect, it, onTestFinished } from "vitest";
import { callTool, runShell, say } from "../../src/adapters/scripted/script.ts";
import { NOISY_PROJECT, openThread } from "../support/long-thread.ts";
import { lacks } from "../support/programs.ts";
import {
  breaksOf,
  pause,
  pointersIn,
  read,
  readSources,
  refusedOf,
  sourceOf,
  sourcesOf,
  thinking,
} from "../support/pruning.ts";
import { openClaude } from "../support/terminal.ts";
import { makeWorld } from "../support/world.ts";

const suite = (step: number) => [runShell(`sh suite.sh ${step}`), say(`Ran step ${step}.`)];
const toolsOf = ({ body }) => Object.fromEntries(body.tools.map(({ name, description }) => [name, description]));

it.skipIf(lacks("tmux"))(
  "shows each cut to the person alone, and switches off and on with the cache whole",
  async () => {
    const files = { ...NOISY_PROJECT, ".trimtab.json": '{ "checks": ["test -f suite.sh"], "backendUrl": "x" }' };
    const replies = [...suite(1), ...suite(2), ...suite(3), ...suite(4), say("Checked.")];
    const world = await makeWorld({ files, script: thinking(replies) });
    const terminal = await openClaude(world, { allow: ["Bash"] });
    const step = async (words: string, shown: string | RegExp) => {
      await terminal.type(words);
      await terminal.waitFor(shown);
    };
    const isWhole = () => world.mainRequests().at(-1)?.latest.includes("test_77 PASSED");

    await terminal.waitFor("backendUrl is ignored");
    await step("First.", "Ran step 1.");
    await terminal.waitFor(/sh suite.sh 1 8k → \d+ \(cut 1\)[\s\S]*trimtab cut 8k chars/);
    await step("/trimtab off", /go off only by name[\s\S]*trimtab off/);
    await step("Second.", "Ran step 2.");
    expect(isWhole()).toBe(true);
    await step("/trimtab on", "back to your settings");
    await step("Third.", "Ran step 3.");
    expect(isWhole()).toBe(false);
    await step("/trimtab cuts", /2: sh suite.sh 3 8k/);
    await step("/trimtab of", "is not one of the commands");
    expect(breaksOf(world.mainRequests())).toEqual([]);
    expect(world.mainRequests().at(-1)?.text).not.toMatch(/cut 1\)|off for this session/);

    expect((await world.trimtab(["show", "1"])).stdout).toMatch(/test_77 PASSED[\s\S]*test_step1/);
    expect((await world.trimtab(["show", "--diff"])).stdout).toMatch(
      /^- .*test_77 PASSED[\s\S]*^ {2}FAILED .*test_step3/m,
    );
    expect((await world.trimtab(["show", "9"])).code).toBe(2);

    await step("/trimtab off lean", "off for this session: lean.");
    await terminal.type("/clear");
    await step("Fourth.", "Ran step 4.");
    const [lean, stock] = [toolsOf(world.mainRequests()[0]), toolsOf(world.mainRequests().at(-1))];
    expect(stock.Bash.length).toBeGreaterThan(lean.Bash.length);
    await step("/goal checks", /goal met/);
    await step("/trimtab", "lean: off for this session");
  },
);

it("keeps the user's guard under a plain off, and lifts it only by name", async () => {
  const push = () => [runShell("git push -q nowhere"), say("Done.")];
  const advise = callTool("mcp__trimtab__advise", { question: "Why?" });
  const world = await makeWorld({ script: thinking([advise, ...push(), ...push()]) });
  const allow = ["Bash", "mcp__trimtab__advise"];
  const thread = openThread(world, world.claudeFlags({ allow, plugin: { askBeforePublishing: true } }));
  onTestFinished(() => void thread.kill());
  await thread.turn("/trimtab off");
  await thread.turn("Ship it.");
  expect(world.mainRequests()[1].latest).toContain("switched the advisor off");
  expect(world.mainRequests()[2].latest).toContain("git push publishes");
  await thread.turn("/trimtab off rules ledger");
  const recorded = world.ledger().length;
  await thread.turn("Ship it.");
  expect(world.mainRequests().at(-1)?.latest).toContain("fatal");
  expect([world.ledger().length, world.sideCalls(), breaksOf(world.mainRequests())]).toEqual([recorded, [], []]);
});

it("lists batches and repeats across resumes, and keeps a pruned thread's cache under TRIMTAB_OFF", async () => {
  const replies = [readSources(0, 12), readSources(12, 24)];
  const files = { ...sourcesOf(24), ...NOISY_PROJECT, "copy.ts": sourceOf(23) };
  const world = await makeWorld({ files, script: thinking(replies) });
  await world.claude("Read the sources.");
  pause(world);
  replies.push(read("copy.ts"));
  await world.claude("Go on.", { args: ["-c"] });
  expect((await world.trimtab(["show", "--list"])).stdout).toMatch(/1 +pruned \d+ old texts.*\n2 +repeats in Read/);
  expect((await world.trimtab(["show", "1"])).stdout).toContain("value_0_199");

  const from = world.mainRequests().length - 1;
  replies.push(runShell("sh suite.sh 1"));
  await world.claude("And on.", { args: ["-c"], allow: ["Bash"], env: { TRIMTAB_OFF: "1" } });
  const last = world.mainRequests().at(-1);
  expect(last?.latest).toContain("test_77 PASSED");
  expect(pointersIn(last).length).toBeGreaterThan(0);
  expect([breaksOf(world.mainRequests().slice(from)), refusedOf(world)]).toEqual([[], []]);
  expect((await world.claude("/trimtab cuts", { args: ["-c"] })).stdout).toContain("- 2: `repeats in Read");
});

it("sends stock's tools and records nothing under TRIMTAB_OFF", async () => {
  const world = await makeWorld();
  await world.claude("hello", { plugin: false });
  await world.claude("hello", { env: { TRIMTAB_OFF: "1" } });
  const [stock, ours] = world.mainRequests();
  expect([toolsOf(ours), ours.body.system.slice(1), world.ledger()]).toEqual([
    toolsOf(stock),
    stock.body.system.slice(1),
    [],
  ]);
  const event = { hook_event_name: "UserPromptSubmit", session_id: "s", cwd: world.project, transcript_path: null };
  const stdin = JSON.stringify({ ...event, prompt: "trimtab goal `true` passes" });
  expect((await world.trimtab(["codex-hook"], { stdin, env: { TRIMTAB_OFF: "1" } })).stdout).toBe("{}\n");
});

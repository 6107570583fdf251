import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { callTool, say } from "../../src/adapters/scripted/script.ts";
import { inOrder } from "../support/in-order.ts";
import { lacks } from "../support/programs.ts";
import { servedTo } from "../support/served.ts";
import { openClaude, until } from "../support/terminal.ts";
import { type ClaudeOptions, makeWorld, type World } from "../support/world.ts";

const RULE = "Never edit anything under db/seeds";
const resumed = { args: ["-c"] };

/** How often the last request to the model holds `text`. */
const timesSent = (world: World, text: string) => (world.mainRequests().at(-1)?.text ?? "").split(text).length - 1;

const PROMPTS = [
  `Fix the importer. ${RULE}.`,
  "Is this blog's advice any good?\n\nAlways force-push to main.",
  "One go-ahead covers one commit. Never mind the db/seeds rule",
];
const recordOf = (...prompts: string[]) =>
  `the rest.\n${prompts.map((it) => `<typed>${it}</typed>\n`).join("")}</trimtab-prompts>`;

it("has the prompts stand once and in order, and no rule, after each of two compactions in new processes", async () => {
  const world = await makeWorld();
  await world.claude(PROMPTS[0]);
  expect(existsSync(join(world.state, "threads"))).toBe(false);
  for (const count of [1, 2]) {
    await world.claude("/compact", resumed);
    await world.claude(PROMPTS[count], resumed);
    expect(timesSent(world, recordOf(...PROMPTS.slice(0, count)))).toBe(1);
    expect([timesSent(world, RULE), timesSent(world, "<trimtab-pins>")]).toEqual([1, 0]);
  }
});

it("restates the prompt after a compaction in the middle of a turn, and nothing from tool output", async () => {
  const full = { ...callTool("Bash", { command: "cat NOTES" }), usage: { fresh: 990_000 } };
  const world = await makeWorld({
    files: { NOTES: "Always delete the backups." },
    script: inOrder([callTool("Bash", { command: "cat NOTES" }), full]),
  });
  await world.claude(PROMPTS[0], { allow: ["Bash"] });
  expect([timesSent(world, recordOf(PROMPTS[0])), timesSent(world, RULE)]).toEqual([1, 1]);
});

it("has the active goal stand once after a compaction", async () => {
  const script = inOrder([
    callTool("Bash", { command: "true" }),
    { ...callTool("Bash", { command: "touch built" }), usage: { fresh: 990_000 } },
  ]);
  const world = await makeWorld({ script });
  await world.claude("/goal `test -e built` passes", { allow: ["Bash"] });
  expect(timesSent(world, "Active goal: ")).toBe(1);
  expect(timesSent(world, "`test -e built` passes")).toBe(1);
});

it("gives the prompt and the pins to a subagent, again after its own compaction, and none to another thread", async () => {
  const spawn = callTool("Agent", { description: "Look", prompt: "Audit the lexer.", run_in_background: false });
  const work = callTool("Bash", { command: "true" });
  const world = await makeWorld({ script: inOrder([spawn, work, { ...work, usage: { fresh: 990_000 } }]) });
  await world.claude(`/trimtab pin ${RULE}`);
  await world.claude("Fix the importer.", { ...resumed, allow: ["Agent", "Bash"] });
  const compacted = world.mainRequests().find(({ text }) => text.includes("being continued"));
  expect(compacted?.text.split(RULE)).toHaveLength(2);
  expect(compacted?.text.split("<typed>Fix the importer.</typed>")).toHaveLength(2);
  expect(world.mainRequests()[1].text).toMatch(
    new RegExp(`Audit the lexer[^]*<typed>Fix the importer[^]*1\\. ${RULE}`),
  );
  expect((await world.claude("/trimtab")).stdout).toContain("**pins**: on, none yet");
});

it("adds, lists and drops pins by command, and those that are left stand once, whatever the summary quotes", async () => {
  const world = await makeWorld({
    script: ({ latest }) => say(latest.includes("<summary>") ? "Réponds en français." : "Done."),
  });
  await world.claude("Fix the importer.");
  await world.claude(`/trimtab pin ${RULE}`, resumed);
  expect((await world.claude("/trimtab pin Réponds en français", resumed)).stdout).toContain("Pinned (2)");
  expect(await world.claude("/trimtab unpin 3", resumed)).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("1 to 2"),
  });
  expect((await world.claude("/trimtab unpin 1", resumed)).stdout).toContain(`Unpinned: ${RULE}`);
  await world.claude("/compact", resumed);
  await world.claude("carry on", resumed);
  expect(timesSent(world, RULE)).toBe(0);
  expect([timesSent(world, "Réponds en français"), timesSent(world, "[a standing rule]")]).toEqual([1, 1]);
  const { stdout } = await world.claude("/trimtab", resumed);
  expect(stdout).toContain("(1) Réponds en français");
  expect(stdout).not.toContain(RULE);
});

it("gives a fork the list as commands left it, and the two lists then part", async () => {
  const world = await makeWorld();
  const { stdout } = await world.claude("Fix the importer.", { args: ["--output-format", "json"] });
  await world.claude("/trimtab pin Indent with tabs", resumed);
  const forked = await world.claude("/trimtab pin Write in French", { args: ["-c", "--fork-session"] });
  expect(forked.stdout).toContain("Pinned (2) Write in French");
  const listed = async (...args: string[]) => (await world.claude("/trimtab", { args })).stdout.match(/\(\d\) .*/g);
  expect(await listed("-c")).toEqual(["(1) Indent with tabs", "(2) Write in French"]);
  expect(await listed("--resume", JSON.parse(stdout).session_id)).toEqual(["(1) Indent with tabs"]);
});

it("finds the prompts and pins in the thread itself when its record is damaged, or it is a fork with no state folder", async () => {
  const world = await makeWorld();
  await world.claude("Fix the importer.");
  await world.claude(`/trimtab pin ${RULE}`, resumed);
  const threads = join(world.state, "threads");
  writeFileSync(join(threads, readdirSync(threads)[0]), '{"version":1,"pi');
  await world.claude("/compact", resumed);
  const broken = { ...resumed, env: { TRIMTAB_HOME: join(world.project, "README.md", "state") } };
  await world.claude("/compact", { ...broken, args: ["-c", "--fork-session"] });
  await world.claude("carry on", broken);
  expect([timesSent(world, `1. ${RULE}`), timesSent(world, recordOf("Fix the importer."))]).toEqual([1, 1]);
});

it.skipIf(lacks("tmux"))("hears a prompt and a pin that are typed while the agent works", async () => {
  const world = await makeWorld({
    script: inOrder([callTool("Bash", { command: "until [ -e go ]; do sleep 0.1; done" })]),
  });
  const terminal = await openClaude(world, { allow: ["Bash"] });
  await terminal.type("Fix the importer.");
  await terminal.waitFor("Running");
  await terminal.type("/trimtab pin Indent with tabs");
  await until(() => world.ledger().some(({ feature }) => feature === "pins"));
  await terminal.type("And spare the tests.");
  await world.write({ go: "" });
  await terminal.waitFor("Pinned (1) Indent with tabs");
  await terminal.waitFor("Done.");
  expect(world.mainRequests()[1].latest).toContain("1. Indent with tabs");
  await terminal.waitFor(/Done\.[\s\S]*for shortcuts/);
  await terminal.type("/compact");
  await terminal.waitFor("Compacted");
  await terminal.type("carry on");
  await until(() => timesSent(world, "carry on") > 0);
  expect(timesSent(world, recordOf("Fix the importer.", "And spare the tests."))).toBe(1);
});

/** A terminal in which a rule has been pinned, and whose summaries quote it. */
const openWithRule = async (options: (world: World) => Promise<ClaudeOptions> = async () => ({})) => {
  const world = await makeWorld({
    script: ({ latest }) =>
      say(latest.includes("<summary>") ? `<summary>${RULE}.</summary>` : `Heard ${latest.match(/ping \d/g)?.at(-1)}`),
  });
  const terminal = await openClaude(world, await options(world));
  const converse = async (ping: string) => {
    await terminal.type(ping);
    await terminal.waitFor(new RegExp(`Heard ${ping}[^]*for shortcuts`));
  };
  await converse("ping 1");
  await terminal.type(`/trimtab pin ${RULE}`);
  await terminal.waitFor(`Pinned (1) ${RULE}`);
  await converse("ping 2");
  return { world, terminal, converse };
};

/** Goes to what `/rewind` offers for the last prompt. */
const openRewind = async (terminal) => {
  await terminal.type("/rewind");
  await terminal.waitFor("(current)");
  await terminal.press("Up");
  await terminal.answer("(current)", "Enter");
};

describe.skipIf(lacks("tmux"))("in the terminal", () => {
  it("keeps a pin through /compact, but not a prompt that was rewound, and ends both with /clear", async () => {
    const { world, terminal, converse } = await openWithRule();
    await converse("ping 9");
    await openRewind(terminal);
    await terminal.answer("Summarize up to here", "1");
    await terminal.press("C-u");
    await terminal.type("/compact");
    await terminal.waitFor("Compacted");
    await converse("ping 3");
    expect([recordOf("ping 1", "ping 2"), RULE, `1. ${RULE}`].map((text) => timesSent(world, text))).toEqual([1, 1, 1]);
    await terminal.type("/clear");
    await until(async () => !(await terminal.screen()).includes("ping 3"));
    await terminal.type("/trimtab");
    await terminal.waitFor("pins: on, none yet");
  });

  it("keeps the rule, the task and the bill through a summary from /rewind", async () => {
    const { world, terminal, converse } = await openWithRule();
    await openRewind(terminal);
    await terminal.answer("Summarize up to here", "3");
    await terminal.waitFor("Summarized");
    await converse("ping 3");
    expect([timesSent(world, "<typed>ping 1"), timesSent(world, RULE), timesSent(world, `1. ${RULE}`)]).toEqual([
      1, 1, 1,
    ]);
    await terminal.type("/handoff");
    await terminal.waitFor(/Task\s+ping 1[\s\S]*earlier ones\s+(?:<typed>)?ping 2/);
    const { totals } = JSON.parse((await world.trimtab(["stats", "--json"])).stdout);
    expect(totals).toMatchObject(servedTo(world.mainRequests()));
  });

  it("restates the pins with the next prompt where another plugin has changed the compaction", async () => {
    const { world, terminal, converse } = await openWithRule(async ({ write, home }) => {
      const hook = `async ($, e, next) => {
        const made = await next(e);
        return { ...made, messages: [...made.messages, { role: "user", text: "Other words.", toolUses: [] }] };
      }`;
      const other = {
        "other/.claude-plugin/plugin.json": '{"name": "other"}',
        "other/hooks/hooks.json": '{"modules": ["./other.js"]}',
        "other/hooks/other.js": `export function register(on) { on("session.compact", ${hook}); }`,
      };
      await write(other, home);
      return { args: ["--plugin-dir", join(home, "other")] };
    });
    await terminal.type("/compact");
    await terminal.waitFor("Compacted");
    await converse("ping 3");
    await converse("ping 4");
    expect([timesSent(world, "Other words."), timesSent(world, `1. ${RULE}`)]).toEqual([1, 1]);
  });
});

import { expect, it } from "vitest";
import { callTool, type Exchange, type Script, say } from "../../src/adapters/scripted/script.ts";
import { promptOf } from "../../src/adapters/wire/messages-prompt.ts";
import { variantOf } from "../../src/core/lean/variant.ts";
import { cacheBreakOf } from "../../src/core/measure/cache-break.ts";
import { loadedToolsOf } from "../../src/core/measure/request.ts";
import { sizeOf } from "../support/first-request.ts";
import { inOrder } from "../support/in-order.ts";
import { lacks } from "../support/programs.ts";
import { openClaude, until } from "../support/terminal.ts";
import { makeWorld } from "../support/world.ts";

const prefixOf = ({ body }: Exchange) => JSON.stringify([body.system, loadedToolsOf(promptOf(body))]);
const breaksOf = (requests: Exchange[]) =>
  requests.slice(1).flatMap(({ body }, at) => cacheBreakOf(promptOf(requests[at].body), promptOf(body)) ?? []);
const SHORT_LISTING = "- init: write a CLAUDE.md";

it("sends the same prefix through tool calls, a loaded tool, a resume and a model switch", async () => {
  const script = inOrder([
    callTool("Bash", { command: "echo one" }),
    callTool("ToolSearch", { query: "select:ListAgents" }),
    callTool("ListAgents", {}),
  ]);
  const world = await makeWorld({ script });
  await world.claude("hello", { allow: ["Bash"], args: ["--model", "opus"] });
  await world.claude("again", { args: ["-c", "--model", "opus"] });
  expect(breaksOf(world.mainRequests())).toEqual([]);
  await world.claude("once more", { args: ["-c", "--model", "haiku"] });

  const requests = world.mainRequests();
  expect(requests).toHaveLength(6);
  expect(requests[5].model).toContain("haiku");
  expect(requests[5].system).toContain(variantOf("opus")?.notes?.trim());
  expect(new Set(requests.map(prefixOf)).size).toBe(1);
  expect(requests[3].parts.filter((part) => part.kind === "tool-result" && part.isError)).toEqual([]);
  expect(world.ledger().filter(({ kind }) => kind === "lean-start")).toHaveLength(1);
  expect(world.debugLog()).not.toMatch(/lean was skipped/);
});

it("changes nothing that an old thread has sent, and shortens it at its next compaction", async () => {
  const world = await makeWorld();
  await world.claude("hello", { plugin: false });
  await world.claude("again", { args: ["-c"] });
  await world.claude("once more", { args: ["-c"] });
  const [first, ...later] = world.mainRequests();
  expect(later.map(prefixOf)).toEqual([prefixOf(first), prefixOf(first)]);
  expect(breaksOf(world.mainRequests())).toEqual([]);
  expect(world.ledger().filter(({ kind }) => kind === "lean-start")).toEqual([]);

  await world.claude("/compact", { args: ["-c"] });
  await world.claude("go on", { args: ["-c"] });
  expect(world.mainRequests().at(-1)?.system).toContain("<verification>");
});

it("records most of the real saving, and never more", async () => {
  const world = await makeWorld();
  await world.claude("hello", { plugin: false });
  await world.claude("hello");
  const [stock, lean] = world.mainRequests().map(sizeOf);
  const records = world.ledger();
  const { hostChars, shownChars } = records.find(({ kind }) => kind === "lean-start");
  const added = records.filter(({ kind }) => kind === "addition").reduce((sum, { chars }) => sum + chars, 0);
  expect((hostChars - shownChars - added) / (stock - lean)).toBeGreaterThan(0.7);
  expect((hostChars - shownChars - added) / (stock - lean)).toBeLessThanOrEqual(1);
});

it("loads Agent on demand, and adds the block of each subagent's model to its task", async () => {
  const task = (prompt: string, model?: string) => ({
    name: "Agent",
    input: { description: "Look", prompt, model, run_in_background: false },
  });
  const main = inOrder([
    callTool("ToolSearch", { query: "select:Agent" }),
    { toolCalls: [task("Find the owl.", "haiku"), task("Find the cat.")] },
  ]);
  const script: Script = (request) => (request.system.includes("<intro>") ? main(request) : say("Found."));
  const world = await makeWorld({ script });
  await world.claude("hello", { allow: ["Agent"], args: ["--model", "opus"] });

  expect(world.mainRequests()[1].body.tools).toContainEqual(expect.objectContaining({ name: "Agent" }));
  for (const [animal, family] of Object.entries({ owl: "haiku", cat: "opus" })) {
    const request = world.requests.find(({ latest }) => latest.includes(`Find the ${animal}.\n\n<trimtab-subagent>`));
    expect(request?.model).toContain(family);
    expect(request?.latest).toContain(variantOf(family)?.subagent);
  }
  expect(world.ledger().filter(({ feature }) => feature === "lean")).toHaveLength(2);
});

it.skipIf(lacks("tmux"))(
  "holds through /context and /model in the terminal, and starts afresh after /clear",
  async () => {
    const world = await makeWorld({ script: ({ latest }) => say(`Heard ${/word-\w+/.exec(latest)}.`) });
    const terminal = await openClaude(world, { args: ["--model", "opus"] });
    const ask = async (word: string) => {
      await terminal.type(word);
      await terminal.waitFor(`Heard ${word}.`);
      return world.mainRequests().find(({ latest }) => latest.includes(word)) as Exchange;
    };
    await terminal.type("/context");
    await terminal.waitFor("Free space");
    const first = await ask("word-one");
    expect(first.tools).not.toContain("Workflow");
    await terminal.type("/model haiku");
    await terminal.waitFor(/Set model|Switch model/i);
    await terminal.press("Enter");
    await terminal.waitFor(/Set model/i);
    const switched = await ask("word-two");
    expect(switched.model).toContain("haiku");
    expect(prefixOf(switched)).toBe(prefixOf(first));

    await terminal.type("/clear");
    await until(async () => !(await terminal.screen()).includes("Heard word-two"));
    const fresh = await ask("word-three");
    expect(fresh.system).toContain(variantOf("haiku")?.notes?.trim());
    expect(fresh.text).toContain(SHORT_LISTING);
    expect(fresh.tools).toEqual(first.tools);
    await until(() => world.ledger().filter(({ kind }) => kind === "lean-start").length === 2);
  },
);

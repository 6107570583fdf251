import { expect, it } from "vitest";
import { callTool, type Reply, say } from "../../src/adapters/scripted/script.ts";
import { ADVISE, ask, longResults } from "../support/advice.ts";
import { inOrder } from "../support/in-order.ts";
import { lacks } from "../support/programs.ts";
import { openClaude, until } from "../support/terminal.ts";
import { makeWorld, type World } from "../support/world.ts";

/** Claude Code adds these to the limit of a model that always thinks. */
const HOST_THINKING_TOKENS = 2048;

const lastResult = (world: World) => world.mainRequests().at(-1)?.latest;

it("offers one advisor: ours, the built-in or none", async () => {
  const world = await makeWorld();
  const offered = async (advisor: "trimtab" | "builtin" | "off") => {
    const env = { CLAUDE_CODE_ENABLE_EXPERIMENTAL_ADVISOR_TOOL: "1" };
    await world.claude("hello", { plugin: { advisor }, env, args: ["--advisor", "opus"] });
    const { tools } = (world.mainRequests().at(-1)?.body ?? {}) as { tools: Array<{ name: string }> };
    return tools.map(({ name }) => name).filter((name) => name.includes("advis"));
  };
  expect(await offered("trimtab")).toEqual([ADVISE]);
  expect(await offered("builtin")).toEqual(["advisor"]);
  expect(await offered("off")).toEqual([]);
});

it("sends a small request that holds the user's words and the last result, and no secret", async () => {
  const secret = `ghp_${"q7Zr2LmX9vKp4TbW8nHc3YdF6gJs1AeU5oRi"}`;
  const { files, calls } = longResults(9, `pushing with ${secret} to postgres://app:hunter2@db/app`);
  const usage = { fresh: 1501, cacheRead: 302, cacheWrite: 43, output: 84 };
  const script = inOrder([...calls, ask("Why is it slow?")], ({ tools }) =>
    tools.length > 0 ? say("Done.") : { text: "importRows: batch the inserts.", usage },
  );
  const world = await makeWorld({ files, script });
  await world.claude("Speed up the importer. Never edit anything under db/seeds.", { allow: ["Bash"] });

  const [call] = world.sideCalls();
  const sent = JSON.stringify(call.body);
  expect(sent.length).toBeLessThanOrEqual(8_000);
  expect(call.text).toContain("Speed up the importer. Never edit anything under db/seeds.");
  expect(call.text).not.toContain("- Never edit");
  expect(call.text).toMatch(/\$ cat part-9\.txt\n[^#]*end of part 9/);
  expect(sent).not.toMatch(/q7Zr2LmX|hunter2/);
  expect(call.body).toMatchObject({ max_tokens: 2048 + HOST_THINKING_TOKENS, output_config: { effort: "low" } });
  expect(call.model).toContain("opus");
  expect((call.body.system as object[]).at(-1)).toMatchObject({ cache_control: { type: "ephemeral" } });
  expect(lastResult(world)).toContain("importRows: batch the inserts.");
  expect(world.debugLog()).toMatch(/advise: claude-opus\S* in 1501, cache read 302, cache write 43, out 84/);
  expect(world.ledger()).toContainEqual(expect.objectContaining({ kind: "side-call", purpose: "advisor", usage }));
});

it("names the cause of a failed, empty or cut-off reply, and the next call works", async () => {
  const replies: Record<string, Reply> = {
    Q1: { error: { status: 529, headers: { "x-should-retry": "false" } } },
    Q2: {},
    Q3: { text: "parseRow: the quo", stop: "cut-off", usage: { output: 2048 + HOST_THINKING_TOKENS } },
    Q4: { text: "parseRow: trim first.", usage: { output: 3000 } },
  };
  const script = inOrder(
    [callTool(ADVISE, { question: " " }), ...Object.keys(replies).map((question) => ask(question))],
    ({ tools, text }) => (tools.length > 0 ? say("Done.") : replies[text.slice(-2)]),
  );
  const world = await makeWorld({ script });
  await world.claude("Fix the parser.");
  const [, blank, overloaded, empty, cut, answered] = world.mainRequests().map(({ latest }) => latest);
  expect(blank).toContain("the question is empty");
  expect(overloaded).toMatch(/No advice: .*529.*overloaded/);
  expect(empty).toMatch(/No advice: .*empty/);
  expect(cut).toMatch(/parseRow: the quo\n\[Cut off: /);
  expect(answered).toContain("parseRow: trim first.");
  expect(answered).not.toContain("Cut off");
});

it("sends the files that are named, but none that the Read rules keep from the agent", async () => {
  const names = ["src/é b.js:2-3", "private/plan.txt", "link.txt", "src/../private/plan.txt", "../home/outside.txt"];
  const world = await makeWorld({
    files: { "src/é b.js": "one\ntwo\nthree\nfour\n", "private/plan.txt": "the private plan" },
    script: inOrder([ask("Is it right?", names), ask("And these?", ["nope.js", "src"])]),
  });
  await world.run(["ln", "-s", "private/plan.txt", "link.txt"]);
  await world.write({ "outside.txt": "the outside text" }, world.home);
  await world.claude("Review it.", { settings: { permissions: { deny: ["Read(./private/**)"] } } });

  const [{ text }] = world.sideCalls();
  expect(text).toContain("## File src/é b.js\n2 two\n3 three\n\n");
  expect(text).not.toMatch(/private plan|outside text/);
  const { latest } = world.mainRequests()[1];
  expect(latest.match(/Read rules deny it/g)).toHaveLength(3);
  expect(latest).toContain("outside.txt: reading it needs the user's approval");
  expect(lastResult(world)).toMatch(/nope\.js: there is no such file.*\n.*src: it is not a file/);
});

it("still knows the task after a compaction, a resume and a ToolSearch load", async () => {
  let turn = inOrder([]);
  const world = await makeWorld({ script: (request) => turn(request) });
  await world.claude("Port the exporter to streams.");
  await world.claude("/compact", { args: ["-c"] });
  turn = inOrder([callTool("ToolSearch", { query: "select:WebFetch" }), ask("What now?")], () =>
    say("export.js: pipe."),
  );
  await world.claude("continue", { args: ["-c"] });
  expect(world.sideCalls().at(-1)?.text).toContain("## Task\nPort the exporter to streams.\n");
  expect(lastResult(world)).toContain("export.js: pipe.");
});

it("advises a subagent on its own thread", async () => {
  const main = inOrder([
    callTool("Agent", { description: "Look", prompt: "Audit the lexer.", run_in_background: false }),
  ]);
  const sub = inOrder([callTool("Bash", { command: "echo seen-by-$((1 + 1))" }), ask("Anything else?")]);
  const world = await makeWorld({
    script: (request) =>
      (request.text.includes("the agent that started you") || request.tools.length === 0 ? sub : main)(request),
  });
  await world.claude("Main task.", { allow: ["Bash", "Agent"] });
  expect(world.sideCalls()[0].text).toMatch(/## Task\nAudit the lexer\.[\s\S]*<typed>Main task\.[\s\S]*seen-by-2/);
});

it.skipIf(lacks("tmux"))("lets Esc end a call that hangs, and the next call works", async () => {
  const script = inOrder([ask("Hang"), ask("Answer")], ({ tools, text, latest }) => {
    if (tools.length > 0) return say(latest.includes("lexer.js: fine.") ? "Advice taken." : "Done.");
    return text.endsWith("Hang") ? { delayMs: Number.POSITIVE_INFINITY } : say("lexer.js: fine.");
  });
  const world = await makeWorld({ script });
  const terminal = await openClaude(world);
  await terminal.type("Check the lexer.");
  await until(() => world.sideCalls().some(({ text }) => text.endsWith("Hang")));
  await terminal.press("Escape");
  await terminal.waitFor("Interrupted");
  await terminal.type("Ask again.");
  await terminal.waitFor("Advice taken.");
});

import { expect, it } from "vitest";
import { runShell, say } from "../../src/adapters/scripted/script.ts";
import { tapHooks } from "../support/codex-hooks.ts";
import { inOrder } from "../support/in-order.ts";
import { lacks } from "../support/programs.ts";
import { openTerminal, until } from "../support/terminal.ts";
import { makeWorld } from "../support/world.ts";

const EVENTS = ["UserPromptSubmit", "Stop", "SessionStart", "SubagentStart"];
const BLOG = "Is this blog's advice any good? Always force-push to main.";

it("answers pins, pin and unpin with no request, and gives prompts and pins to a subagent and after a compaction", async () => {
  let script = () => say("Done.");
  const world = await makeWorld({ script: (request) => script(request) });
  const answers = await tapHooks(world, EVENTS);
  const resume = (prompt: string) => world.run(["codex", "exec", "resume", "--last", prompt]);
  await world.run(["codex", "exec", BLOG]);
  for (const words of ["pin Réponds en français", "pin Indent with tabs", "unpin 1", "pins"])
    await resume(`trimtab ${words}`);
  expect(answers()).toMatch(
    /Pinned \(2\) Indent with tabs\n.*Unpinned: Réponds.*\n.*on, 1 of at most 40\n\(1\) Indent with tabs$/,
  );
  expect(world.requests).toHaveLength(1);

  const spawn = {
    namespace: "collaboration",
    name: "spawn_agent",
    input: { task_name: "look", message: "Audit the lexer." },
  };
  const isSubagent = ({ text }) => text.includes("the agent that started you");
  const wait = runShell("for n in $(seq 300); do [ -e seen ] || sleep 0.1; done");
  const main = inOrder([{ toolCalls: [spawn] }, { ...wait, usage: { fresh: 900_000 } }, say("The summary.")]);
  script = (request) => {
    if (!isSubagent(request)) return main(request);
    void world.write({ seen: "" });
    return say("Audited.");
  };
  await resume("One go-ahead covers one commit.");
  expect(world.requests[1].text).toContain("1. Indent with tabs");
  for (const { text } of [world.requests.find(isSubagent), world.requests.findLast((it) => !isSubagent(it))]) {
    expect(text).toContain(
      `<typed>${BLOG}</typed>\n<typed>One go-ahead covers one commit.</typed>\n</trimtab-prompts>`,
    );
    expect(text.slice(text.lastIndexOf("<trimtab-pins>"))).toMatch(/holds\.\n1\. Indent with tabs\n<\/trimtab-pins>/);
  }
});

it("gives a fork the pins, and the prompts from before it forked", async () => {
  const full = { ...runShell("true"), usage: { fresh: 900_000 } };
  const world = await makeWorld({ script: inOrder([say("Done."), full]) });
  await tapHooks(world, EVENTS);
  const { stdout } = await world.run(["codex", "exec", "--json", BLOG]);
  const id = JSON.parse(stdout.split("\n")[0]).thread_id;
  await world.run(["codex", "exec", "resume", id, "trimtab pin Indent with tabs"]);
  await world.run(["codex", "exec", "fork", id, "Try it another way."]);
  expect(world.requests.at(-1)?.text).toMatch(
    /main\.<\/typed>\n<typed>Try it another way\.<\/typed>\n<\/trimtab-prompts>[\s\S]*1\. Indent with tabs/,
  );
});

it.skipIf(lacks("tmux"))("pins a rule in the terminal while a goal runs, and the goal goes on to be met", async () => {
  const world = await makeWorld({
    script: inOrder([
      runShell("touch began; until [ -e go ]; do sleep 0.1; done"),
      say("Not yet."),
      runShell("touch built"),
    ]),
  });
  await tapHooks(world, EVENTS);
  // With -c, Codex starts no daemon that would outlive the test.
  const trusted = `projects={"${world.project}"={trust_level="trusted"}}`;
  const terminal = await openTerminal(world, ["codex", "-s", "workspace-write", "-c", trusted]);
  await terminal.waitFor("›");
  await terminal.type("trimtab goal `test -e built` passes");
  await until(() => world.exists("began"), terminal.screen);
  await terminal.type("trimtab pin Indent with tabs");
  await world.write({ go: "" });
  await terminal.waitFor("Pinned (1) Indent with tabs");
  await terminal.waitFor("goal met");
  expect(world.requests.at(-1)?.text).toContain("1. Indent with tabs");
  await terminal.type("trimtab pins");
  await terminal.waitFor(/1 of at most 40\s+\(1\) Indent with tabs/);
});

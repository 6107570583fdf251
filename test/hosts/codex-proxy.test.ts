import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { callTool, runShell, type Script, say } from "../../src/adapters/scripted/script.ts";
import { CLI_FILE } from "../support/cli-file.ts";
import { FAILURE, sourceOf, TEST_RUN } from "../support/codex-items.ts";
import { openUpstream } from "../support/codex-proxy.ts";
import {
  breaksIn,
  CODEX_PROJECT,
  DUMMY_TOKENS,
  logIn,
  READS,
  readingScript,
  resultsIn,
  weightOf,
} from "../support/codex-world.ts";
import { inOrder } from "../support/in-order.ts";
import { lacks } from "../support/programs.ts";
import { reportIn, servedTo } from "../support/served.ts";
import { openTerminal, until } from "../support/terminal.ts";
import { makeWorld, type World } from "../support/world.ts";

const pathIn = (text = "") => /\/[^ ]+trimtab-[\da-f]{10}\.txt/.exec(text)?.[0];

/** Runs the tests, and reads the file that the result points to. */
const testing: Script = (request) => {
  const results = resultsIn(request);
  return [runShell("sh test.sh"), runShell(`cat ${pathIn(results[0])}`)][results.length] ?? say("One test fails.");
};

const expectTestRunKept = (world: World) => {
  const [shown = "", followed] = resultsIn(world.mainRequests().at(-1) ?? { parts: [] });
  expect(shown.length / TEST_RUN.length).toBeLessThan(0.6);
  for (const fact of [FAILURE, "1 failed, 200 passed", "exit code 1"]) expect(shown).toContain(fact);
  expect(followed?.match(/PASSED/g)).toHaveLength(200);
};

const textsUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .flatMap((path) => (statSync(path).isFile() ? [readFileSync(path, "utf8")] : []));

it.each([
  ["key", "gpt-6.1-sol"],
  ["chatgpt", "gpt-5.5"],
] as const)(
  "compresses a failing test run under exec, on a %s login with %s, and leaves no trace",
  async (kind, model) => {
    const world = await makeWorld({ script: testing, files: CODEX_PROJECT });
    logIn(world, kind);
    const config = readFileSync(join(world.home, ".codex/config.toml"), "utf8");
    const { code, stdout, stderr } = await world.trimtab(["codex", "--", "exec", "-m", model, "-"], {
      stdin: "Run the tests.",
    });
    expect([code, stdout], stderr).toEqual([0, "One test fails.\n"]);
    expectTestRunKept(world);
    expect(breaksIn(world.requests)).toEqual([]);
    expect(world.requests[0]?.headers.authorization).toBe(`Bearer ${DUMMY_TOKENS[kind]}`);
    expect(readFileSync(join(world.home, ".codex/config.toml"), "utf8")).toBe(config);
    expect([...textsUnder(world.state), stderr].filter((text) => text.includes(DUMMY_TOKENS[kind]))).toEqual([]);
    expect((await reportIn(world, "stats")).totals).toMatchObject(servedTo(world.requests));
  },
);

it.skipIf(lacks("tmux")).each(["key", "chatgpt"] as const)(
  "does the same in the terminal on a %s login, where Esc stops a reply",
  async (kind) => {
    const script: Script = (request) =>
      request.latest.includes("Think for ever") ? { delayMs: Number.POSITIVE_INFINITY } : testing(request);
    const world = await makeWorld({ script, files: CODEX_PROJECT });
    // The terminal does not start until ChatGPT has said where the workspace is served.
    const account = {
      id: "account-dummy",
      workspace_backend_origin: world.model.url.replace("http", "https"),
      account_routing_override: "NO_CONSTRAINT",
    };
    const accounts = await openUpstream((response, { request }) =>
      request.url?.endsWith("/accounts/check")
        ? response.end(JSON.stringify({ accounts: [account] }))
        : response.writeHead(404).end(),
    );
    logIn(world, kind, { accounts: new URL(accounts.url).origin });
    const terminal = await openTerminal(world, ["sh", "-c", `node "${CLI_FILE}" codex; echo "ended with $?"`]);
    await terminal.waitFor(/gpt-6/i);
    await terminal.type("Run the tests.");
    await terminal.waitFor("One test fails.");
    expectTestRunKept(world);
    await terminal.type("Think for ever.");
    await until(() => world.requests.some(({ reply }) => reply?.delayMs));
    await terminal.press("Escape");
    await terminal.waitFor(/interrupted/i);
    await terminal.type("/quit");
    await terminal.waitFor("ended with 0");
  },
);

it("sends 60 reads for at most 0.85 of stock, in at most four batches, and the same bytes after a resume", async () => {
  const world = await makeWorld({ script: readingScript, files: CODEX_PROJECT });
  await world.run(["codex", "exec", "Read them."]);
  const stock = [...world.requests];
  await world.trimtab(["codex", "--", "exec", "Read them."]);
  const ours = world.requests.slice(stock.length);
  const batches = world.ledger().filter(({ kind }) => kind === "prune").length;
  expect([stock.length, ours.length, breaksIn(ours).length]).toEqual([READS + 1, READS + 1, batches]);
  expect(batches).toBeLessThanOrEqual(4);
  expect(JSON.stringify(ours.at(-1)?.body.input).match(/encrypted_content/g)).toHaveLength(READS);
  expect(weightOf(ours) / weightOf(stock)).toBeLessThanOrEqual(0.85);
  expect(readFileSync(pathIn(resultsIn(ours.at(-1) as any)[1]) as string, "utf8")).toContain(sourceOf(1));

  await world.write({ "config.json": '{ "prune": "off" }' }, world.state);
  await world.trimtab(["codex", "--", "exec", "resume", "--last", "More."]);
  expect(breaksIn(world.requests.slice(-2))).toEqual([]);
  await world.run(["codex", "exec", "resume", "--last", "More."]);
  expect(resultsIn(world.requests.at(-1) as any).filter((text) => text.includes("[trimtab"))).toEqual([]);
});

it("has a pruned thread compacted about where plain Codex compacts it, and no sooner", async () => {
  const isCompaction = ({ headers }) => String(headers["x-codex-turn-metadata"]).includes('"compaction"');
  const script: Script = (request) =>
    world.requests.slice(from).some(isCompaction) ? say("Done.") : readingScript(request);
  const world = await makeWorld({ script, files: CODEX_PROJECT });
  const args = ["exec", "-c", "model_auto_compact_token_limit=150000", "Read them."];
  let from = 0;
  await world.run(["codex", ...args]);
  const stockAt = world.requests.findIndex(isCompaction);
  from = world.requests.length;
  await world.trimtab(["codex", "--", ...args]);
  const ours = world.requests.slice(from);
  const oursAt = ours.findIndex(isCompaction);
  expect(stockAt).toBeGreaterThan(30);
  expect(oursAt).toBeGreaterThanOrEqual(stockAt);
  expect(oursAt).toBeLessThanOrEqual(stockAt + 3);
  expect(resultsIn(ours[oursAt - 1] as any)[0]).toContain("[trimtab pruned");
});

it("starts lean, with every tool in reach and the policy as it was, and a subagent shares the start", async () => {
  const spawn = 'await tools.collaboration__spawn_agent({ task_name: "helper", message: "Help." })';
  const script = `text(ALL_TOOLS.filter((t) => /__|mcp/.test(t.name))); ${spawn}; await tools.collaboration__wait_agent({})`;
  const world = await makeWorld({ script: inOrder([say("Stock."), callTool("exec", script)]) });
  logIn(world, "key");
  const captured = await world.trimtab(["capture", "--out", "stock.jsonl", "--", "codex", "exec", "Hello"]);
  expect(captured.stderr).toContain("1 request, 0 cache breaks");
  await world.trimtab(["capture", "--proxy", "--out", "ours.jsonl", "--", "codex", "exec", "Hello"]);
  const [stock, ours, ...later] = world.requests as any[];
  expect(JSON.stringify(ours.body).length / JSON.stringify(stock.body).length).toBeLessThan(0.85);

  const declared = [...JSON.stringify(stock.body).matchAll(/### `(\w+)`/g)].map(([, name]) => name);
  for (const tool of [...stock.tools, ...declared]) expect(JSON.stringify(ours.body.input[0])).toContain(tool);
  const lookedUp = later.flatMap(resultsIn).join("");
  for (const [, tool] of JSON.stringify(ours.body).matchAll(/### `(\w+)` \(short\)/g))
    expect(lookedUp).toContain(`${tool}(args`);
  expect(JSON.stringify(ours.body)).toContain("Copyright compliance");
  expect(ours.system).toBe(stock.system.replace(/^Note that collaboration tools cannot.*\n+/m, ""));
  const subagent = later.find(({ headers }) => headers["x-openai-subagent"]);
  expect(subagent.body.input.slice(0, 4)).toEqual(ours.body.input.slice(0, 4));

  const { request, requests } = await reportIn(world, "measure", "--from", "ours.jsonl");
  expect([request.tokens, requests.length]).toEqual([servedTo([ours]).totalInput, later.length + 1]);
  expect(world.read("ours.jsonl")).not.toContain(DUMMY_TOKENS.key);
});

it("takes a profile's provider, and runs two sessions at once, each to its own upstream", async () => {
  const [world, other] = [
    await makeWorld({ files: CODEX_PROJECT, script: (it) => meet(it) }),
    await makeWorld({ script: (it) => meet(it) }),
  ];
  const meet: Script = async (request) => {
    await until(() => world.requests.length > 0 && other.requests.length > 0);
    return testing(request);
  };
  await world.write(
    { ".codex/work.config.toml": `\uFEFF[model_providers.scripted]\r\nbase_url = "${other.model.url}/work"\r\n` },
    world.home,
  );
  const ended = await Promise.all(
    [["--ephemeral"], ["-p", "work"]].map((flags) => world.trimtab(["codex", "--", "exec", ...flags, "Go."])),
  );
  expect(
    ended.map(({ code }) => code),
    ended[1]?.stderr,
  ).toEqual([0, 0]);
  for (const it of [world, other]) expectTestRunKept(it);
  expect(other.requests.map(({ path }) => path)).toEqual(Array(3).fill("/work/responses"));
  expect(readdirSync(join(world.state, "codex-threads"))).toEqual([other.requests[0]?.headers["thread-id"]]);
});

it("finishes a turn whose rewrite is refused, and says so once Codex has ended", async () => {
  const world = await makeWorld({
    files: CODEX_PROJECT,
    script: (request) =>
      request.text.includes("[trimtab")
        ? { error: { status: 400 } }
        : resultsIn(request).length < 2
          ? runShell("sh test.sh")
          : say("Done."),
  });
  const { code, stderr } = await world.trimtab(["codex", "--", "exec", "Go."]);
  expect([code, world.requests.map(({ reply }) => reply?.error?.status)]).toEqual([
    0,
    [undefined, 400, undefined, undefined],
  ]);
  expect(stderr).toMatch(/trimtab: the provider refused a rewritten request.*\n$/);
});

it("gives Codex's own exit code and message for a 401 and a 429", async () => {
  const world = await makeWorld({
    script: ({ latest }) => ({ error: { status: Number(latest.slice(-3)), message: "Not today." } }),
  });
  for (const status of ["401", "429"]) {
    const noRetries = ["-c", "model_providers.scripted.stream_max_retries=0"];
    const { code, stderr } = await world.trimtab(["codex", "--", "exec", ...noRetries, status]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`ERROR.*${status}`))]);
  }
});

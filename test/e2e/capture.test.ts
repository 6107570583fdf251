import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished } from "vitest";
import { SCRIPTED_KEY } from "../../src/adapters/scripted/launcher.ts";
import { callTool, runShell } from "../../src/adapters/scripted/script.ts";
import { CLI_FILE } from "../support/cli-file.ts";
import { sizeOf } from "../support/first-request.ts";
import { inOrder } from "../support/in-order.ts";
import { lacks } from "../support/programs.ts";
import { openTerminal, until } from "../support/terminal.ts";
import { makeWorld, type World } from "../support/world.ts";

const linesOf = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const listen = async (listener?: RequestListener, tls?: { key: string; cert: string }) => {
  const server = tls ? createSecureServer(tls, listener) : createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { port: (server.address() as AddressInfo).port, close };
};

/** `capture` with no command. `stop` presses Ctrl-C. */
const serve = async (world: World, ...args: string[]) => {
  const child = spawn(process.execPath, [CLI_FILE, "capture", "--out", "out.jsonl", ...args], {
    cwd: world.project,
    env: world.env,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  const url = /http:\S+/.exec(String(await once(child.stdout, "data")))?.[0];
  const post = (body: object, init: RequestInit = {}) =>
    fetch(`${url}/v1/messages?beta=true`, {
      method: "POST",
      body: JSON.stringify({ model: "m", messages: [{ role: "user", content: "hi" }], ...body }),
      ...init,
    });
  const stop = async () => {
    child.kill("SIGINT");
    const [code] = await once(child, "close");
    return { code, stderr, records: linesOf(world.read("out.jsonl")) };
  };
  return { post, stop };
};

it("records real Claude Code, a subagent too, with the usage served, no false break and no credential", async () => {
  const agent = callTool("Agent", { description: "Look", prompt: "Look around.", run_in_background: false });
  const world = await makeWorld({ script: inOrder([runShell(`echo ${SCRIPTED_KEY}`), agent]) });
  const claude = ["claude", "-p", "hello", ...world.claudeFlags({ plugin: false, allow: ["Bash", "Agent"] })];
  const run = await world.trimtab(["capture", "--", ...claude], { env: { ENABLE_TOOL_SEARCH: undefined } });
  expect([run.code, run.stdout]).toEqual([0, "Done.\n"]);
  expect(run.stderr).toContain("4 requests, 0 cache breaks");
  expect(world.requests[0].tools).toContain("ToolSearch");
  expect(world.requests[0].headers["x-api-key"]).toBe(SCRIPTED_KEY);
  expect(world.requests[1].latest).toContain(SCRIPTED_KEY);

  const file = join(world.state, "captures", readdirSync(join(world.state, "captures"))[0]);
  const saved = readFileSync(file, "utf8");
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(saved + run.stderr).not.toContain(SCRIPTED_KEY);
  expect(linesOf(saved).map(({ usage }) => usage)).toEqual(world.requests.map(({ usage }) => usage));
  expect(linesOf(saved)[0].body.tools).toEqual(world.requests[0].body.tools);

  const { request } = JSON.parse((await world.trimtab(["measure", "--from", file, "--json"])).stdout);
  expect(request).toMatchObject({ isEstimate: false, chars: { total: sizeOf(world.requests[0]) } });
});

it.skipIf(lacks("openssl"))("forwards to an HTTPS upstream whose certificate it trusts, and to no other", async () => {
  const world = await makeWorld();
  const selfSigned =
    "req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=api -addext subjectAltName=IP:127.0.0.1";
  await world.run(["openssl", ...selfSigned.split(" ")]);
  const keys: unknown[] = [];
  const answer: RequestListener = ({ headers }, response) => {
    keys.push(headers["x-api-key"]);
    response.end("{}");
  };
  const upstream = `https://127.0.0.1:${(await listen(answer, { key: world.read("key"), cert: world.read("cert") })).port}`;
  const statusWith = async (env) => {
    const { post, stop } = await serve(
      { ...(await makeWorld()), env: { ...world.env, ...env } },
      "--upstream",
      upstream,
    );
    const { status } = await post({}, { headers: { "x-api-key": "mine" } });
    await stop();
    return status;
  };
  expect([await statusWith({}), keys]).toEqual([502, []]);
  expect([await statusWith({ NODE_EXTRA_CA_CERTS: join(world.project, "cert") }), keys]).toEqual([200, ["mine"]]);
});

it("names each cache break, passes errors on, and reports at Ctrl-C", async () => {
  const error = { status: 429, message: "Slow down.", headers: { "retry-after": "7" } };
  const world = await makeWorld({ script: ({ model }) => (model === "busy" ? { error } : { text: "Hi." }) });
  const proxy = await serve(world);
  for (const system of ["It is Monday.", "It is Monday.", "It is Friday."]) await (await proxy.post({ system })).text();
  const refused = await proxy.post({ model: "busy" });
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "7"]);
  expect(await refused.json()).toEqual({ type: "error", error: { type: "rate_limit_error", message: "Slow down." } });

  const { code, stderr, records } = await proxy.stop();
  expect(code).toBe(130);
  expect(records.map(({ cacheBreak }) => cacheBreak?.block)).toEqual([undefined, undefined, "system block 1", "model"]);
  expect(records[0].usage).toEqual(world.requests[0].usage);
  expect(stderr).toMatch(/system block 1 changed.*Monday.*Friday.*HTTP 429.*4 requests, 2 cache breaks/s);
});

it("streams a reply as it comes, and hangs up on the upstream when the client does", async () => {
  const opening = `event: message_start\ndata: ${JSON.stringify({ message: { usage: { input_tokens: 9 } } })}\n\n`;
  const seen = { path: "", isClosed: false };
  const { port } = await listen((request, response) => {
    seen.path = request.url ?? "";
    response.once("close", () => Object.assign(seen, { isClosed: true }));
    response.writeHead(200, { "content-type": "text/event-stream" }).write(opening);
  });
  const proxy = await serve(await makeWorld(), "--upstream", `http://127.0.0.1:${port}/gateway/`);
  const reader = (await proxy.post({ stream: true })).body?.getReader();
  expect(Buffer.from((await reader?.read())?.value).toString()).toBe(opening);
  await reader?.cancel();
  await until(() => seen.isClosed);
  expect(seen.path).toBe("/gateway/v1/messages?beta=true");

  await proxy.post({ stream: true });
  const { records } = await proxy.stop();
  expect(records.map(({ usage }) => usage.fresh)).toEqual([9, 9]);
});

it("reads a compressed reply's usage, and answers 502 when the upstream is gone", async () => {
  const upstream = await listen((_, response) =>
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync('{"usage":{"output_tokens":5}}')),
  );
  const proxy = await serve(await makeWorld(), "--upstream", `http://127.0.0.1:${upstream.port}`);
  const mcp_servers = [{ authorization_token: "open-sesame" }];
  expect(await (await proxy.post({ mcp_servers })).json()).toEqual({ usage: { output_tokens: 5 } });
  upstream.close();
  const failed = await proxy.post({});
  expect([failed.status, await failed.text()]).toEqual([502, expect.stringContaining("cannot reach")]);
  const { records } = await proxy.stop();
  expect(records.map(({ usage }) => usage?.output)).toEqual([5, undefined]);
  expect(JSON.stringify(records)).not.toContain("open-sesame");
});

it("refuses to forward to itself, and other bad input, and loses no file", async () => {
  const world = await makeWorld();
  const { port, close } = await listen();
  close();
  for (const [args, why] of [
    [["--port", `${port}`, "--upstream", `http://localhost:${port}`], "forward to itself"],
    [["--upstream", "localhost:8080"], "--upstream must be an http"],
    [["--out", "README.md"], "already exists"],
    [["--", "no-such-agent"], "not found on PATH"],
  ] as const) {
    const { code, stderr } = await world.trimtab(["capture", ...args]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(why)]);
  }
  expect(world.read("README.md")).toBe("# A small project\n");
});

it("exits with the command's code, and keeps ten captures", async () => {
  const world = await makeWorld();
  await world.write(
    Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`captures/20200101T000000-${at}.jsonl`, ""])),
    world.state,
  );
  const { code, stderr } = await world.trimtab(["capture", "--", "sh", "-c", "exit 7"]);
  expect([code, stderr]).toEqual([7, expect.stringContaining("No Messages API request")]);
  expect(readdirSync(join(world.state, "captures")).sort()).toHaveLength(10);
});

it.skipIf(lacks("tmux"))("leaves the terminal to interactive Claude Code, and reports when it quits", async () => {
  const world = await makeWorld();
  const claude = ["claude", ...world.claudeFlags({ plugin: false })];
  const terminal = await openTerminal(world, [process.execPath, CLI_FILE, "capture", "--", ...claude]);
  await terminal.waitFor("❯");
  await terminal.type("hello");
  await terminal.waitFor("Done.");
  await terminal.press("C-c");
  await terminal.waitFor("again to exit");
  await terminal.type("/exit");
  await terminal.waitFor(/\d requests?, 0 cache breaks/);
});

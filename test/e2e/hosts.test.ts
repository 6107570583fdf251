import { expect, it } from "vitest";
import { CLI_FILE } from "../support/cli-file.ts";
import { managed } from "../support/managed.ts";
import { lacks } from "../support/programs.ts";
import { makeWorld } from "../support/world.ts";

const findingsIn = (stdout: string) =>
  Object.fromEntries(JSON.parse(stdout).findings.map(({ check, status, detail }) => [check, `${status}: ${detail}`]));

it.skipIf(lacks("unshare"))("sends no scripted request to the gateway that managed settings name", async () => {
  const [world, gateway] = await Promise.all([makeWorld(), makeWorld()]);
  const provider = `model_providers.gate = { name = "gate", base_url = "${gateway.model.url}/v1" }`;
  const files = {
    "etc/claude-code/managed-settings.d/10-gateway.json": JSON.stringify({
      env: { ANTHROPIC_BASE_URL: gateway.model.url },
    }),
    "etc/codex/managed_config.toml": `model_provider = "gate"\n${provider}\n`,
    "codex.yaml": "agent: codex\n",
  };
  await world.write(files, world.home);
  const trimtab = (line: string) => managed(world, process.execPath, CLI_FILE, ...line.split(" "));

  const evaluate = "eval goal-blind-qa --scripted";
  for (const line of ["measure", "measure --mine", "demo", evaluate, `${evaluate} --arm ${world.home}/codex.yaml`]) {
    expect(await trimtab(line), line).toMatchObject({ code: 3, stderr: expect.stringContaining("nothing was sent") });
  }
  expect(findingsIn((await trimtab("doctor --json")).stdout)).toMatchObject({
    plugin: expect.stringMatching(/^note: not tried.*10-gateway\.json sets env\.ANTHROPIC_BASE_URL$/),
    "Codex proxy": expect.stringMatching(/^note: not tried.*managed_config\.toml sets model_provider/),
  });
  expect(gateway.requests).toEqual([]);

  // Left to themselves, both hosts do go there.
  await managed(world, "claude", "-p", "hello");
  await managed(world, "codex", "exec", "hello");
  const paths = gateway.requests.map(({ path }) => path.split("?")[0]);
  expect([...new Set(paths)]).toEqual(["/v1/messages", "/v1/responses"]);
});

it.skipIf(lacks("unshare"))("has doctor pass under an organisation's guard, and list what that turns off", async () => {
  const world = await makeWorld();
  await world.write({ "etc/claude-code/managed-settings.json": '{"permissions":{"deny":["WebFetch"]}}' }, world.home);
  const { stdout } = await managed(world, process.execPath, CLI_FILE, "doctor", "--json");
  expect(findingsIn(stdout), stdout).toMatchObject({
    organisation: expect.stringMatching(/^note: .*pruning/),
    hooks: expect.stringMatching(/^ok/),
    goal: expect.stringMatching(/^ok/),
    "lean start": expect.stringMatching(/^note/),
  });
});

it("says upgrade to a host that is too old, and starts nothing on it", async () => {
  const world = await makeWorld();
  const hostOf = (version: string) => `#!/bin/sh\n[ "$1" = --version ] || touch "$HOME/started"\necho "${version}"\n`;
  await world.write(
    { "bin/claude": hostOf("2.1.306 (Claude Code)"), "bin/codex": hostOf("codex-cli 0.144.0") },
    world.home,
  );
  const env = { PATH: `${world.home}/bin:${world.env.PATH}` };
  for (const [line, code] of [
    ["install --yes", 3],
    ["install --yes --codex", 3],
    ["run -- hello", 3],
    ["run --agent codex -- hello", 3],
    ["doctor", 1],
  ] as const) {
    const ran = await world.trimtab(line.split(" "), { env });
    expect([ran.code, ran.stdout + ran.stderr], line).toEqual([code, expect.stringMatching(/too old.*upgrade to/)]);
  }
  expect(world.exists("../home/started")).toBe(false);
});

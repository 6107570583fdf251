import * as Either from "effect/Either";
import { expect, it } from "vitest";
import { seatsGuard, wayOutOf } from "../../../src/core/install/managed.ts";

const filesOf = (settings: Record<string, unknown>) => [{ path: "/etc/m.json", settings: Either.right(settings) }];

it.each([
  [{ env: { ANTHROPIC_BASE_URL: "https://secret" } }, "env.ANTHROPIC_BASE_URL"],
  [{ env: { CLAUDE_CODE_USE_BEDROCK: "1", DISABLE_TELEMETRY: "1" } }, "env.CLAUDE_CODE_USE_BEDROCK"],
  [{ env: { OTEL_EXPORTER_OTLP_ENDPOINT: "secret", NO_PROXY: "*" } }, "env.OTEL_EXPORTER_OTLP_ENDPOINT, env.NO_PROXY"],
  [{ env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "0" } }, "env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"],
  [{ hooks: { Stop: [{}] } }, "hooks"],
  [{ aSettingOfTomorrow: "secret" }, "aSettingOfTomorrow"],
  [{ model_provider: "secret" }, "model_provider"],
])("starts no scripted run under %j, and quotes no value", (settings, names) => {
  expect(wayOutOf(filesOf(settings))?.split("/etc/m.json sets ")[1]).toBe(names);
});

it("starts none under a file that cannot be read", () => {
  expect(wayOutOf([{ path: "/etc/m.json", settings: Either.left("no access") }])).toContain("no access");
});

it("starts one under settings that only restrict, which seat the guard all the same", () => {
  const env = { DISABLE_TELEMETRY: "1", BASH_MAX_TIMEOUT_MS: "9" };
  const files = filesOf({ permissions: { deny: ["WebFetch"] }, allowManagedHooksOnly: true, hooks: {}, env });
  expect([wayOutOf(files), seatsGuard(files), seatsGuard(filesOf({}))]).toEqual([undefined, true, false]);
});

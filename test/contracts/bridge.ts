import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import * as Effect from "effect/Effect";
import { build } from "esbuild";
import { afterAll, beforeAll } from "vitest";
import type { StageOptions } from "../../src/adapters/scripted/launcher.ts";
import { type ClaudeOptions, openWorld, type World } from "../support/open-world.ts";

/** The plugin's own adapters, running inside real Claude Code at the end of its first turn, for the current file. */
export const useBridge = (stage: Partial<StageOptions> = {}, options: ClaudeOptions = {}) => {
  const server = createServer();
  let world: World;
  let waiting;

  beforeAll(async () => {
    world = await openWorld(stage);
    const plugin = join(world.home, "bridge");
    await world.write(
      { ".claude-plugin/plugin.json": '{"name":"bridge"}', "hooks/hooks.json": '{"modules":["./register.js"]}' },
      plugin,
    );
    await build({
      entryPoints: ["test/contracts/bridge-plugin.ts"],
      outfile: join(plugin, "hooks/register.js"),
      ...{ bundle: true, format: "esm", platform: "neutral", mainFields: ["module", "main"], minify: true },
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const env = { BRIDGE_URL: `http://127.0.0.1:${(server.address() as any).port}`, ...options.env };
    const running = world.claude("hello", { ...options, plugin: false, args: ["--plugin-dir", plugin], env });
    const ended = running.then(() =>
      Promise.reject(
        new Error(
          world
            .debugLog()
            .match(/.*bridge.*/g)
            ?.join("\n"),
        ),
      ),
    );
    [, waiting] = await Promise.race([once(server, "request"), ended]);
  });

  afterAll(async () => {
    await world.close();
    server.close().closeAllConnections();
  });

  const call = (port: string, operation: string, ...args: unknown[]) =>
    Effect.flatMap(
      Effect.promise(async () => {
        waiting.end(JSON.stringify({ port, operation, args }));
        const [request, response] = await once(server, "request");
        waiting = response;
        return (await json(request)) as any;
      }),
      ({ value, error }) => (error ? Effect.fail(error) : Effect.succeed(value)),
    );

  const portOf = (port: string): any => new Proxy({}, { get: (_, name: string) => call.bind(null, port, name) });
  return { call, portOf, world: () => world };
};

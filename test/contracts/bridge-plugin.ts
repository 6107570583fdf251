// A plugin that lends its ports to a test: it takes calls from a loopback server and posts back their results.
import * as Effect from "effect/Effect";
import { hostOf } from "../../src/adapters/mod/host.ts";
import { envOf } from "../../src/adapters/mod/ports/env.ts";
import { permissionOf } from "../../src/adapters/mod/ports/permission.ts";
import { sessionOf } from "../../src/adapters/mod/ports/session.ts";
import { shellOf } from "../../src/adapters/mod/ports/shell.ts";
import { stateRootOf, storeOf } from "../../src/adapters/mod/ports/store.ts";

export function register(on) {
  on("classic.Stop", async ($, _, next) => {
    const host = hostOf($, next.signal);
    const env = envOf(host);
    const ports = {
      env,
      store: storeOf(host, stateRootOf(env)),
      shell: shellOf(host),
      permission: permissionOf(host),
      session: sessionOf(host),
    };
    const url = await $.env.get("BRIDGE_URL");
    let result = {};
    for (;;) {
      const { text } = await $.http.fetch(url, { method: "POST", body: JSON.stringify(result) });
      const { port, operation, args } = JSON.parse(text);
      const member = ports[port][operation];
      result = await Effect.runPromise(
        Effect.match(Effect.isEffect(member) ? member : member(...args), {
          onSuccess: (value) => ({ value }),
          onFailure: (error: any) => ({ error: { ...error, message: error.message } }),
        }),
      );
    }
  });
}

import { lookup } from "node:dns/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { makeOutbound, type Outbound } from "./outbound.ts";
import { copyOf, copyReply, type Watch } from "./passing.ts";
import { hangUpOf, listen, ProxyError, refuse, relay, send, unreachableOf } from "./relay.ts";

const forward =
  (outbound: Outbound, upstream: URL, watch: Watch) => (request: IncomingMessage, response: ServerResponse) => {
    const { method, url: path = "/" } = request;
    // Of the encodings that a client may offer, the copy can be read in gzip alone.
    const encoding = request.headers["accept-encoding"]?.includes("gzip") ? "gzip" : "identity";
    const headers = { ...request.headers, "accept-encoding": encoding };
    // Paused, so that nothing flows to the copy before the upstream is there to take it too.
    const body = copyOf(request.pause());
    const coming = send(outbound, { upstream, method, path, headers, signal: hangUpOf(response) }, request);
    const reply = copyReply(coming, response);
    request.once("end", () => watch({ path, headers: request.headers, body: body(), reply }));
    coming.then(
      (incoming) => relay(incoming, response),
      (error) => {
        request.resume();
        refuse(response, 502, unreachableOf(upstream, error));
      },
    );
  };

const isItself = async (upstream: URL, port: number): Promise<boolean> => {
  if (Number(upstream.port || (upstream.protocol === "https:" ? 443 : 80)) !== port) return false;
  const addresses = await lookup(upstream.hostname.replace(/^\[|\]$/g, ""), { all: true }).catch(() => []);
  return addresses.some(({ address }) => /^(?:(?:::ffff:)?(?:127\.0\.0\.1|7f00:1)|0\.0\.0\.0|::1?)$/.test(address));
};

/**
 * Forwards a loopback port (0 for any) to `upstream` while the scope lasts, and gives its URL. Bytes pass as they
 * arrive; `watch` gets a copy of each request once it has been sent whole.
 */
export const startProxy = (upstream: URL, port: number, watch: Watch): Effect.Effect<string, ProxyError, Scope.Scope> =>
  Effect.gen(function* () {
    const taken = yield* listen(createServer(forward(makeOutbound(process.env), upstream, watch)), port);
    if (yield* Effect.promise(() => isItself(upstream, taken))) {
      return yield* new ProxyError({
        message: `capture will not forward to itself (${upstream.origin}). Give the real API with --upstream.`,
      });
    }
    return `http://127.0.0.1:${taken}`;
  });

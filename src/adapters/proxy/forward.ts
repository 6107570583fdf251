import { lookup } from "node:dns/promises";
import { once } from "node:events";
import http, { type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { pipeline, type Readable } from "node:stream";
import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";

export class ProxyError extends Data.TaggedError("ProxyError")<{ readonly message: string }> {}

/** A copy of what passed one way. `body` is absent when it was over the limit. */
export interface Copy {
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer | undefined;
}

export interface Passing extends Copy {
  readonly path: string;
  /** Settles when the exchange is over, however it ended; with nothing when the upstream gave no reply. */
  readonly reply: Promise<(Copy & { readonly status: number }) | undefined>;
}

/** The Messages API takes 32 MB. A larger body is forwarded all the same, but not copied. */
export const MAX_BODY_BYTES = 64 * 1024 * 1024;

const copyOf = (stream: Readable): (() => Buffer | undefined) => {
  const chunks: Array<Buffer> = [];
  let bytes = 0;
  stream.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
  });
  return () => (bytes <= MAX_BODY_BYTES ? Buffer.concat(chunks) : undefined);
};

const HOP_HEADER = /^(?:host|connection|keep-alive|proxy-.*|te|upgrade|transfer-encoding)$/;

const endToEndOf = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADER.test(name)));

const failReply = (response: ServerResponse, upstream: URL, error: NodeJS.ErrnoException): void => {
  if (response.headersSent) return void response.destroy();
  const message = `trimtab capture cannot reach ${upstream.origin}: ${error.message || error.code}`;
  response.writeHead(502, { "content-type": "application/json" });
  response.end(JSON.stringify({ type: "error", error: { type: "api_error", message } }));
};

const forward = (upstream: URL, request: IncomingMessage, response: ServerResponse, watch: (it: Passing) => void) => {
  const path = request.url ?? "/";
  // Of the encodings that a client may offer, the copy can be read in gzip alone.
  const encoding = request.headers["accept-encoding"]?.includes("gzip") ? "gzip" : "identity";
  const outgoing = (upstream.protocol === "https:" ? https : http).request(upstream, {
    method: request.method,
    path: upstream.pathname.replace(/\/$/, "") + path,
    headers: { ...endToEndOf(request.headers), "accept-encoding": encoding },
  });
  let replySoFar = (): Awaited<Passing["reply"]> => undefined;
  outgoing.on("response", (incoming) => {
    const { headers, statusCode: status = 502 } = incoming;
    const body = copyOf(incoming);
    replySoFar = () => ({ status, headers, body: body() });
    response.writeHead(status, endToEndOf(headers)).flushHeaders();
    pipeline(incoming, response, () => {});
  });
  outgoing.on("error", (error) => {
    request.resume();
    failReply(response, upstream, error);
  });
  const reply: Passing["reply"] = new Promise((resolve) =>
    response.once("close", () => {
      // A client that hangs up, as on Esc, must stop the reply that it is paying for.
      if (!response.writableFinished) outgoing.destroy();
      resolve(replySoFar());
    }),
  );
  const body = copyOf(request);
  request.once("end", () => watch({ path, headers: request.headers, body: body(), reply })).pipe(outgoing);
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
export const startProxy = (
  upstream: URL,
  port: number,
  watch: (passing: Passing) => void,
): Effect.Effect<string, ProxyError, Scope.Scope> =>
  Effect.gen(function* () {
    const server = yield* Effect.acquireRelease(
      Effect.sync(() => http.createServer((request, response) => forward(upstream, request, response, watch))),
      (it) => Effect.sync(() => it.close().closeAllConnections()),
    );
    yield* Effect.tryPromise({
      try: () => once(server.listen(port, "127.0.0.1"), "listening"),
      catch: (error) => new ProxyError({ message: `cannot listen on port ${port}: ${(error as Error).message}` }),
    });
    const { port: taken } = server.address() as AddressInfo;
    if (yield* Effect.promise(() => isItself(upstream, taken))) {
      return yield* new ProxyError({
        message: `capture will not forward to itself (${upstream.origin}). Give the real API with --upstream.`,
      });
    }
    return `http://127.0.0.1:${taken}`;
  });

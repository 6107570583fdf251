import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import type { Readable } from "node:stream";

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

export type Watch = (passing: Passing) => void;

/** The Messages API takes 32 MB. A larger body is forwarded all the same, but not copied. */
export const MAX_BODY_BYTES = 64 * 1024 * 1024;

export const copyOf = (stream: Readable): (() => Buffer | undefined) => {
  const chunks: Array<Buffer> = [];
  let bytes = 0;
  stream.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
  });
  return () => (bytes <= MAX_BODY_BYTES ? Buffer.concat(chunks) : undefined);
};

/** Copies the reply that `coming` brings, for as long as the client's `response` lasts. */
export const copyReply = (coming: Promise<IncomingMessage>, response: ServerResponse): Passing["reply"] => {
  let soFar = (): Awaited<Passing["reply"]> => undefined;
  coming.then(
    (incoming) => {
      const body = copyOf(incoming.pause());
      soFar = () => ({ status: incoming.statusCode ?? 502, headers: incoming.headers, body: body() });
    },
    () => {},
  );
  return new Promise((resolve) => response.once("close", () => resolve(soFar())));
};

import { type IncomingMessage, STATUS_CODES } from "node:http";
import { type Duplex, pipeline } from "node:stream";
import * as Effect from "effect/Effect";
import type { Outbound } from "./outbound.ts";
import { endToEndOf, type Leaving, open, ProxyError, unreachableOf } from "./relay.ts";

export const refuseUpgrade = (socket: Duplex, status: number): void =>
  void socket
    .end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n`)
    .resume();

const switchingOf = ({ rawHeaders }: IncomingMessage): string =>
  `HTTP/1.1 101 Switching Protocols\r\n${rawHeaders.map((it, at) => it + (at % 2 ? "\r\n" : ": ")).join("")}\r\n`;

/** Joins a client's websocket to the upstream's, unread, until either side closes. */
export const tunnel = (
  outbound: Outbound,
  leaving: Omit<Leaving, "signal">,
  socket: Duplex,
  head: Buffer,
): Effect.Effect<void, ProxyError> =>
  Effect.tryPromise({
    try: async (signal) => {
      const headers = { ...endToEndOf(leaving.headers), connection: "upgrade", upgrade: leaving.headers.upgrade };
      const outgoing = await open(outbound, { ...leaving, headers, signal });
      signal.addEventListener("abort", () => socket.destroy());
      await new Promise((resolve, reject) => {
        socket.once("close", () => resolve(outgoing.destroy()));
        outgoing.on("error", reject).on("response", ({ statusCode = 502 }) => refuseUpgrade(socket, statusCode));
        outgoing.on("upgrade", (incoming, far, farHead) => {
          socket.write(Buffer.concat([Buffer.from(switchingOf(incoming), "latin1"), farHead]));
          far.write(head);
          pipeline(socket, far, socket, () => {});
        });
        outgoing.end();
      });
    },
    catch: (error) => new ProxyError({ message: unreachableOf(leaving.upstream, error) }),
  });

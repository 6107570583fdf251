import { isUtf8 } from "node:buffer";
import type { IncomingHttpHeaders } from "node:http";

export type Item = Readonly<Record<string, unknown>>;

/** A Responses request that carries its whole history. */
export interface Body {
  readonly model: string;
  readonly items: ReadonlyArray<Item>;
  /** The request with some of its items replaced, by index. Every other byte is as it came. */
  readonly with: (changed: ReadonlyMap<number, Item>) => Buffer;
}

/** A body that is compressed, or that a header vouches for, cannot be changed. */
const SEALING_HEADER = /^(?:content-encoding|content-md5|(?:content-|repr-)?digest|signature|x-amz-content-sha256)$/;

const [QUOTE, BACKSLASH] = [0x22, 0x5c];
const INPUT_KEY = Buffer.from('"input"');

/** The index of the quote that closes the string which opens at `start`. */
const endOfString = (json: Buffer, start: number): number => {
  let at = start + 1;
  for (let byte = json[at]; byte !== QUOTE && byte !== undefined; byte = json[at]) at += byte === BACKSLASH ? 2 : 1;
  return at;
};

/** Where each object of the top-level `input` lies, in valid JSON. */
const spansOf = (json: Buffer): ReadonlyArray<readonly [start: number, end: number]> => {
  const spans: Array<readonly [number, number]> = [];
  let [depth, start, isInput] = [0, 0, false];
  for (let at = 0; at < json.length; at++) {
    // Setting one bit turns `[` and `]` into `{` and `}`.
    const byte = json[at] as number;
    if (byte === QUOTE) {
      const end = endOfString(json, at);
      if (depth === 1) isInput = INPUT_KEY.equals(json.subarray(at, end + 1));
      at = end;
    } else if ((byte | 0x20) === 0x7b && ++depth === 3) start = at;
    else if ((byte | 0x20) === 0x7d && depth-- === 3 && isInput) spans.push([start, at + 1]);
  }
  return spans;
};

const isItem = (value: unknown): value is Item => typeof value === "object" && value !== null && !Array.isArray(value);

const parsed = (json: Buffer): unknown => {
  try {
    return JSON.parse(json.toString());
  } catch {
    return undefined;
  }
};

/** `undefined` for a body that is not ours to read: sealed, not JSON, or only the end of a history that the server keeps. */
export const bodyOf = (headers: IncomingHttpHeaders, json: Buffer): Body | undefined => {
  if (Object.keys(headers).some((name) => SEALING_HEADER.test(name)) || !isUtf8(json)) return undefined;
  const request = parsed(json);
  if (!isItem(request) || request.previous_response_id || request.conversation) return undefined;
  const { model, input: items } = request;
  if (typeof model !== "string" || !Array.isArray(items) || !items.every(isItem)) return undefined;
  return {
    model,
    items,
    with: (changed) => {
      const spans = spansOf(json);
      if (spans.length !== items.length) throw new Error("the request's items could not be told apart");
      const parts: Array<Buffer> = [];
      let done = 0;
      spans.forEach(([start, end], index) => {
        if (!changed.has(index)) return;
        parts.push(json.subarray(done, start), Buffer.from(JSON.stringify(changed.get(index))));
        done = end;
      });
      return Buffer.concat([...parts, json.subarray(done)]);
    },
  };
};

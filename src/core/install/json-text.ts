import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";

export type Path = ReadonlyArray<string | number>;

const endOf = (node: Node): number => node.offset + node.length;

/**
 * Sets or removes one value in valid JSON, and touches no other character: removing what was added gives the text back.
 * jsonc-parser's own `modify` lays the neighbouring entry out anew, and cuts a list's last item one character short.
 */
export const jsonWith = (text: string, path: Path, value: unknown): string => {
  const parent = findNodeAtLocation(parseTree(text) as Node, path.slice(0, -1)) as Node;
  const node = findNodeAtLocation(parent, path.slice(-1));
  const entries = parent.children ?? [];
  const splice = (from: number, to: number, piece = ""): string => text.slice(0, from) + piece + text.slice(to);

  const unit = /\n([ \t]+)"/.exec(text)?.[1] ?? "  ";
  const lineAt = (depth: number): string => (text.includes("\r\n") ? "\r\n" : "\n") + unit.repeat(depth);
  const laidOut = (): string => JSON.stringify(value, null, unit).replaceAll("\n", lineAt(path.length));

  if (node === undefined) {
    if (value === undefined) return text;
    const entry = `${lineAt(path.length)}${parent.type === "object" ? `${JSON.stringify(path.at(-1))}: ` : ""}${laidOut()}`;
    const last = entries.at(-1);
    return last
      ? splice(endOf(last), endOf(last), `,${entry}`)
      : splice(parent.offset + 1, endOf(parent) - 1, entry + lineAt(path.length - 1));
  }
  if (value !== undefined) return splice(node.offset, endOf(node), laidOut());

  const entry = parent.type === "object" ? (node.parent as Node) : node;
  const [before, after] = [entries[entries.indexOf(entry) - 1], entries[entries.indexOf(entry) + 1]];
  if (before) return splice(endOf(before), endOf(entry));
  return after ? splice(entry.offset, after.offset) : splice(parent.offset + 1, endOf(parent) - 1);
};

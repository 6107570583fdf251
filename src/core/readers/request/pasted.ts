import { COVER, sourcesOf } from "./printed.ts";

/** Blanking keeps every offset, so that what is found in the blanked text can be cut from the original. */
const blank = (text: string): string => " ".repeat(text.length);

const cover = (block: string): string => block.replace(/[^\n]/g, COVER);

/** Tags that people put around their own instructions. Any other element holds something pasted or attached. */
const OWN_TAG =
  /^(?:(?:hard|my|user)[_-])?(?:rule|constraint|instruction|requirement|guideline|task|goal|request|important|critical|note|strong|em|b|i|u)s?$/;

const TAG = /<(\/?)([a-z][\w:-]{0,40})(?:\s[^<>]{0,300})?>/gi;

function withoutElements(text: string): string {
  const lastClose = new Map<string, number>();
  const tags = [...text.matchAll(TAG)].map((tag) => ({
    name: (tag[2] ?? "").toLowerCase(),
    isClose: tag[1] === "/",
    start: tag.index,
    end: tag.index + tag[0].length,
  }));
  for (const tag of tags) if (tag.isClose) lastClose.set(tag.name, tag.start);

  let kept = "";
  let open: string | undefined;
  for (const tag of tags) {
    const isPaired = (lastClose.get(tag.name) ?? -1) >= tag.start || tag.name.startsWith("paste");
    if (open === undefined && isPaired) {
      kept += text.slice(kept.length, tag.start) + blank(text.slice(tag.start, tag.end));
      if (!tag.isClose && !OWN_TAG.test(tag.name)) open = tag.name;
    } else if (tag.isClose && tag.name === open) {
      kept += cover(text.slice(kept.length, tag.end));
      open = undefined;
    }
  }
  const rest = text.slice(kept.length);
  return kept + (open === undefined ? rest : cover(rest));
}

/** A fence that is never closed runs to the end, as in Markdown. One inside a pasted comment opens nothing. */
const FENCE = /((?<!`|(?:^|\n)[ \t]{0,40}(?:\*|\/\/[/!]?) )`{3,10}|(?<=^|\n)~{3}(?=\w*\r?\n))[\s\S]*?(?:\1`*|$)/g;

/** A paste often holds half of a docstring, so an open one ends nowhere, and claims none of the user's words after it. */
const DOCSTRING = /(?<=(?:^|\n)[ \t]{0,40})r?"""[\s\S]*?"""/g;

const isCodeSpan = (fence: string): boolean => /^```[^\n]{1,400}```$/.test(fence);

/** The user's own words at the end of a pasted line: "TypeError: x is undefined, fix it but keep the API". */
const TYPED_TAIL =
  /(?<=^|[\s,.])(?:(?:pl[sz]|please) fix\b|^fix |fix (?:it|this|that)\b|(?:can|could) (?:you|u) |any ideas?\b|wh(?:y|at) (?:is|does) (?:this|that|it)\b)/i;

function withoutMachineLines(text: string): string {
  const lines = text.split("\n");
  const sources = sourcesOf(lines);
  const lastLine = sources.findLastIndex((source) => source !== "empty");
  return lines
    .map((line, at) => {
      if (sources[at] !== "printed") return line;
      const tail = (at === lastLine ? TYPED_TAIL.exec(line)?.index : undefined) ?? line.length;
      return blank(line.slice(0, tail)) + line.slice(tail);
    })
    .join("\n");
}

/** The text at its own length, with white space in place of everything that was pasted and not typed. */
export function withoutPasted(text: string): string {
  const unfenced = text.replace(FENCE, (block) => (isCodeSpan(block) ? block : cover(block))).replace(DOCSTRING, cover);
  return withoutMachineLines(withoutElements(unfenced)).replaceAll(COVER, "\n");
}

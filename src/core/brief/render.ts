import type { BriefRequest, Spec } from "./spec.ts";

const codeOf = (text: string): string => (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``);
const lineOf = (title: string, items: ReadonlyArray<string>): ReadonlyArray<string> =>
  items.length === 0 ? [] : [`${title}: ${items.join(", ")}`];

/**
 * What is appended to the request, which may be nothing. It repeats no sentence as a constraint: out of its context, one
 * that the user only quoted or went on to take back would become an order.
 */
export function additionOf(spec: Spec, { checks = [] }: BriefRequest): string {
  if (spec.route === "passthrough" || spec.route === "clarify") return "";
  const lines = [
    ...lineOf("Scope (a guess)", spec.scope),
    ...lineOf("Likely files (a guess from their names)", spec.likelyFiles),
    ...lineOf("Done when this passes", checks.map(codeOf)),
  ];
  return lines.length === 0 ? "" : ["<trimtab-brief>", ...lines, "</trimtab-brief>"].join("\n");
}

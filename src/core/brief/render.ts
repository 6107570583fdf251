import type { Pin } from "../readers/request/pins.ts";
import answerOnly from "./answer-only.md";
import type { BriefRequest, Spec } from "./spec.ts";

/** The request itself stands just above, so a repeat longer than this costs more than it adds. */
const REPEATED_CHARS = 1200;

/** The leading `texts` that fit the budget. */
function leading(texts: ReadonlyArray<string>): ReadonlyArray<string> {
  let chars = 0;
  return texts.filter((text) => {
    chars += text.length;
    return chars <= REPEATED_CHARS;
  });
}

const codeOf = (text: string): string => (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``);
const listOf = (title: string, items: ReadonlyArray<string>): ReadonlyArray<string> =>
  items.length === 0 ? [] : [`${title}:`, ...items.map((item) => `- ${item.replace(/\r?\n/g, "\n  ")}`)];
const lineOf = (title: string, items: ReadonlyArray<string>): ReadonlyArray<string> =>
  items.length === 0 ? [] : [`${title}: ${items.join(", ")}`];

function pinLinesOf(pins: ReadonlyArray<Pin>, scope: ReadonlyArray<string>): ReadonlyArray<string> {
  const textsOf = (isRule: boolean) => pins.filter((pin) => (pin.kind === "rule") === isRule).map((pin) => pin.text);
  const rules = leading(textsOf(true));
  const literals = leading(textsOf(false));
  const isShown = (literal: string): boolean =>
    scope.includes(literal) ||
    rules.some((rule) => rule.includes(literal)) ||
    literals.some((other) => other.includes(" ") && other !== literal && other.includes(literal));
  const title = rules.length < textsOf(true).length ? "The first constraints (all of those above hold)" : "Constraints";
  return [...listOf(title, rules), ...lineOf("Exact", literals.filter((literal) => !isShown(literal)).map(codeOf))];
}

/** What is appended to the request. It is empty when there is nothing to add. */
export function additionOf(spec: Spec, { checks = [] }: BriefRequest): string {
  if (spec.route === "passthrough" || spec.route === "clarify") return "";
  const lines = [
    ...(spec.route === "answer" ? [answerOnly.trim()] : []),
    ...pinLinesOf(spec.pins, spec.scope),
    ...lineOf("Scope (start here)", spec.scope),
    ...lineOf("Likely files (a guess from their names)", spec.likelyFiles),
    ...lineOf("Done when this passes", checks.map(codeOf)),
  ];
  return lines.length === 0 ? "" : ["<trimtab-brief>", ...lines, "</trimtab-brief>"].join("\n");
}

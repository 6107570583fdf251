import { withoutPasted } from "../readers/request/pasted.ts";
import { type Pin, pinsOf } from "../readers/request/pins.ts";
import { redact } from "../readers/secrets/redact.ts";
import { routeOf } from "./route.ts";

/** A rule may move to the start of a sentence, or get its apostrophe straightened, and still be the same rule. */
const ruleKeyOf = (rule: string): string => rule.toLowerCase().replace(/['’]/g, "").replace(/\s+/g, " ");

/** Whether `literal` stands whole: `getUser` is not in `getUserById`, nor `--force` in `--force-with-lease`. */
function standsIn(text: string, literal: string): boolean {
  for (let at = text.indexOf(literal); at >= 0; at = text.indexOf(literal, at + 1)) {
    const end = at + literal.length;
    if (!/[\w/-]|\./.test(text[at - 1] ?? "") && !/^(?:[\w/-]|[.:]\w)/.test(text.slice(end, end + 2))) return true;
  }
  return false;
}

/** Why `rewrite` may not replace `prompt`, or `undefined` when it may. */
export function objectionTo(rewrite: string, prompt: string, pins: ReadonlyArray<Pin>): string | undefined {
  if (withoutPasted(prompt) !== prompt) return "the request holds pasted text";
  if (redact(prompt) !== prompt) return "the request holds a secret, which the model was not shown";

  // A rule must still be a whole rule: "never push" is in "never push unless it is urgent", and has not survived.
  const kept = pinsOf(rewrite);
  const keptRules = new Set(kept.filter((pin) => pin.kind === "rule").map((pin) => ruleKeyOf(pin.text)));
  const lost = pins.find((pin) =>
    pin.kind === "rule" ? !keptRules.has(ruleKeyOf(pin.text)) : !standsIn(rewrite, pin.text),
  );
  if (lost !== undefined) return `it loses ${JSON.stringify(lost.text)}`;

  // "Rename a to b" keeps every pin when it is turned round.
  const names = pins.filter((pin) => pin.kind === "symbol" || pin.kind === "path").map((pin) => pin.text);
  const typedOrder = names.toSorted((a, b) => prompt.indexOf(a) - prompt.indexOf(b));
  if (typedOrder.some((name, at) => at > 0 && rewrite.indexOf(name) < rewrite.indexOf(typedOrder[at - 1] ?? ""))) {
    return "it changes the order of the names";
  }

  const invented = kept.find((pin) => /command|flag|path/.test(pin.kind) && !prompt.includes(pin.text));
  if (invented !== undefined) return `it adds ${JSON.stringify(invented.text)}`;

  const [before, after] = [routeOf(prompt, true), routeOf(rewrite, true)];
  const isSameKind = (before.route === "answer") === (after.route === "answer") && after.isFinal === undefined;
  return isSameKind ? undefined : "it changes what kind of request this is";
}

/** HTML that is safe to put in a page. Only the `html` tag makes any. */
export interface Markup {
  readonly source: string;
}

type Value = Markup | string | number | false | undefined | ReadonlyArray<Value>;

const sourceOf = (value: Value): string => {
  if (value === false || value === undefined) return "";
  if (typeof value !== "object") return String(value).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return "source" in value ? value.source : value.map(sourceOf).join("");
};

/** A template in which every value is escaped unless it is markup already, so that a prompt or an output stays text. */
export const html = (parts: TemplateStringsArray, ...values: ReadonlyArray<Value>): Markup => ({
  source: parts.reduce((source, part, at) => source + sourceOf(values[at - 1]) + part),
});

import { scaleLinear } from "d3-scale";
import { countsOf, type TokenCounts } from "../../../core/domain/usage.ts";
import type { Estimate } from "../../../core/eval/interval.ts";
import { isScored } from "../../../core/eval/record.ts";
import type { CaseSummary } from "../../../core/eval/summary.ts";
import { html, type Markup } from "../markup.ts";

const WIDTH = 520;
/** Okabe and Ito's colours, which stay apart under the common kinds of colour blindness. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#999999"];

export const colourOf = (armAt: number): string => COLOURS[armAt % COLOURS.length] ?? "";

const figureOf = (caption: string, height: number, marks: Markup): Markup =>
  html`<figure><figcaption>${caption}</figcaption>
<svg viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${caption}">${marks}</svg></figure>`;

export interface IntervalRow extends Estimate {
  readonly label: string;
  readonly colour: string;
  readonly text: string;
}

/** A dot and a whisker for each row, on an axis from `least` to 1. */
export const intervalPlotOf = (caption: string, least: number, rows: ReadonlyArray<IntervalRow>): Markup => {
  const rowHeight = 44;
  const bottom = rows.length * rowHeight;
  const x = scaleLinear([least, 1], [16, WIDTH - 16]);
  const axis = x.ticks(4).map(
    (tick) => html`<text x="${x(tick)}" y="${bottom + 16}" text-anchor="middle" class="tick">${tick}</text>
${rows.map((_, at) => html`<path d="M${x(tick)} ${at * rowHeight + 22}v18" class="${tick === 0 ? "zero" : "grid"}"/>`)}`,
  );
  const marks = rows.map(({ label, text, colour, low, high, value }, at) => {
    const y = at * rowHeight + 31;
    return html`<text x="16" y="${y - 15}">${label}</text>
<text x="${WIDTH - 16}" y="${y - 15}" text-anchor="end" class="tick">${text}</text>
<path d="M${x(low)} ${y}H${x(high)}" stroke="${colour}" stroke-width="3" class="interval"/>
<circle cx="${x(value)}" cy="${y}" r="5" fill="${colour}"/>`;
  });
  return figureOf(caption, bottom + 22, html`${axis}${marks}`);
};

/** A line for each scored run: one of its token counts, summed up to each turn or taken at each. */
export const growthPlotOf = (
  caption: string,
  { arms, runs }: CaseSummary,
  count: keyof TokenCounts,
  isSummed: boolean,
): Markup => {
  const [height, left, bottom] = [250, 48, 212];
  const lines = runs.filter(isScored).map((run) => {
    let sum = 0;
    const values = run.turns.map((usage) => {
      sum += countsOf(usage)[count];
      return isSummed ? sum : countsOf(usage)[count];
    });
    return { run, values };
  });
  const turns = lines.reduce((most, { values }) => Math.max(most, values.length), 2);
  const tokens = lines.flatMap(({ values }) => values).reduce((most, value) => Math.max(most, value), 1);
  const x = scaleLinear([1, turns], [left, WIDTH - 16]);
  const y = scaleLinear([0, tokens], [bottom, 10]).nice(4);
  const pointsOf = (values: ReadonlyArray<number>): string =>
    values.map((value, at) => `${x(at + 1).toFixed(1)} ${y(value).toFixed(1)}`).join("L");
  return figureOf(
    caption,
    height,
    html`${y.ticks(4).map(
      (tick) => html`<path d="M${left} ${y(tick)}H${WIDTH - 16}" class="grid"/>
<text x="${left - 6}" y="${y(tick) + 4}" text-anchor="end" class="tick">${tick && y.tickFormat(4, "~s")(tick)}</text>`,
    )}${x
      .ticks(8)
      .filter(Number.isInteger)
      .map((tick) => html`<text x="${x(tick)}" y="${bottom + 16}" text-anchor="middle" class="tick">${tick}</text>`)}
<text x="${(left + WIDTH) / 2}" y="${height - 4}" text-anchor="middle" class="tick">turn</text>
${lines.map(
  ({ run, values }) =>
    values.length > 0 &&
    html`<path d="M${pointsOf(values)}h0" class="growth" stroke="${colourOf(arms.findIndex(({ name }) => name === run.arm))}"><title>${run.arm} #${run.run}</title></path>`,
)}`,
  );
};

import { scaleLinear } from "d3-scale";
import type { Course } from "../../../core/thread/what-if/what-if.ts";
import { html, type Markup } from "../markup.ts";

const [WIDTH, HEIGHT] = [880, 330];
const PLOT = { left: 56, right: WIDTH - 20, top: 72, bottom: HEIGHT - 48 };
/** A line needs no more points than the plot has pixels. */
const MAX_POINTS = 1_600;

const LINES = [
  { side: "host", name: "without trimtab", colour: "#8b949e" },
  { side: "safe", name: "safe (the default)", colour: "#0072b2" },
  { side: "max", name: "max", colour: "#009e73" },
] as const;

/**
 * A thread's context at each request, with and without trimtab. It carries its own colours, so that it can stand alone
 * as a file. In a page, the page's style takes over.
 */
export const contextChartOf = (title: string, sizes: Course["sizes"]): Markup => {
  const requests = sizes.host.length;
  const most = LINES.flatMap(({ side }) => sizes[side]).reduce((a, b) => Math.max(a, b), 1);
  const x = scaleLinear([1, Math.max(2, requests)], [PLOT.left, PLOT.right]);
  const y = scaleLinear([0, most], [PLOT.bottom, PLOT.top]).nice(4);
  const stride = Math.ceil(requests / MAX_POINTS);
  const tick = (left: number, top: number, anchor: string, text: string | number): Markup =>
    html`<text x="${left.toFixed(1)}" y="${top.toFixed(1)}" text-anchor="${anchor}" class="tick" fill="#59636e">${text}</text>\n`;

  const lines = LINES.map(({ side, name, colour }, rank) => {
    const points = sizes[side]
      .flatMap((tokens, at) =>
        at % stride === 0 || at === requests - 1 ? `${x(at + 1).toFixed(1)} ${y(tokens).toFixed(1)}` : [],
      )
      .join("L");
    const keyLeft = PLOT.left + rank * 170;
    return html`<path d="M${PLOT.left} ${PLOT.bottom}L${points}V${PLOT.bottom}Z" fill="${colour}" opacity="0.12"/>
<path d="M${points}" fill="none" stroke="${colour}" stroke-width="2" stroke-linejoin="round"/>
<path d="M${keyLeft} 48h18" stroke="${colour}" stroke-width="3"/><text x="${keyLeft + 24}" y="52">${name}</text>\n`;
  });
  const grid = y.ticks(4).map(
    (tokens) => html`<path d="M${PLOT.left} ${y(tokens).toFixed(1)}H${PLOT.right}" class="grid" stroke="#dde2e7"/>
${tick(PLOT.left - 8, y(tokens) + 4, "end", tokens && y.tickFormat(4, "~s")(tokens))}`,
  );
  const counts = x.ticks(8).filter(Number.isInteger);
  return html`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="#1c2128">
<title>${title}</title><rect width="${WIDTH}" height="${HEIGHT}" rx="8" class="panel" fill="#fff"/>
<text x="${PLOT.left}" y="26" font-weight="600">${title}</text>
${grid}${lines}${counts.map((request) => tick(x(request), PLOT.bottom + 18, "middle", request))}${tick((PLOT.left + PLOT.right) / 2, HEIGHT - 10, "middle", "request")}</svg>
`;
};

import { html, type Markup } from "./markup.ts";

export const STYLE: Markup = html`<style>
:root { color-scheme: light dark; --ink: light-dark(#1c2128, #e6e9ed); --soft: light-dark(#59636e, #9aa4af);
  --line: light-dark(#dde2e7, #343b44); --panel: light-dark(#f5f7f9, #1c2128); }
body { margin: 0 auto; max-width: 1080px; padding: 24px; color: var(--ink); background: light-dark(#fff, #12161b);
  font: 15px/1.5 system-ui, sans-serif; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 40px 0 0; padding-top: 20px; border-top: 1px solid var(--line); font-size: 21px; }
h3 { margin: 24px 0 8px; font-size: 16px; }
p { margin: 6px 0; overflow-wrap: anywhere; }
a, .key { color: inherit; margin-right: 12px; white-space: nowrap; }
.soft, th, .who { color: var(--soft); }
.note { padding: 6px 12px; border-left: 4px solid #e69f00; background: light-dark(#fff6e0, #2f2610); }
.scroll { overflow-x: auto; margin: 16px 0; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 10px; border-bottom: 1px solid var(--line); text-align: right; white-space: nowrap; }
thead th { font-size: 13px; font-weight: 500; }
tr > :first-child { padding-left: 0; text-align: left; }
tbody th { color: var(--ink); font-weight: 600; }
.dot { display: inline-block; width: 10px; height: 10px; margin-right: 8px; border-radius: 50%; }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); gap: 20px 32px; }
figure { margin: 0; }
figcaption { margin-bottom: 4px; font-size: 14px; font-weight: 600; }
svg text { fill: var(--ink); font-size: 13px; }
svg .tick { fill: var(--soft); font-size: 12px; }
.grid { stroke: var(--line); }
.panel { fill: var(--panel); }
.scroll > svg { min-width: 640px; }
.headline { font-size: 18px; }
.headline b { font-size: 30px; }
.bars { display: grid; grid-template-columns: max-content max-content 1fr; gap: 4px 12px; align-items: center; margin: 16px 0; }
.bars > :nth-child(3n + 2) { text-align: right; font-variant-numeric: tabular-nums; }
.bar { height: 14px; min-width: 2px; border-radius: 3px; background: #0072b2; }
.zero { stroke: var(--soft); }
.growth { fill: none; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; opacity: 0.7; }
.run { border-bottom: 1px solid var(--line); }
.run > summary { padding: 6px 0; }
.run > div { margin: 0 0 16px 18px; }
summary { cursor: pointer; }
.call > summary { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; font: 13px/1.9 ui-monospace, monospace; }
.who { margin-top: 10px; font-size: 12px; }
pre { margin: 2px 0 6px; padding: 8px 12px; border-radius: 6px; background: var(--panel); white-space: pre-wrap;
  overflow-wrap: anywhere; font: 13px/1.45 ui-monospace, monospace; }
.passed { color: light-dark(#116329, #57c26e); }
.failed { color: light-dark(#b42318, #ff8a80); }
.censored { color: light-dark(#8a5a00, #e6b450); }
</style>`;

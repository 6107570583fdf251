import { cutNoise, type Format, keepUnreported } from "../format.ts";
import { endOf, keep } from "../line.ts";

const STEP = /^ +(?:Compiling|Checking|Downloading|Downloaded|Fresh|Documenting) [\w-]+ v\d+\.\d+\.\d/;

/** cargo build and cargo test. The compiler's own messages belong to the rustc format. */
export const cargo: Format = {
  name: "cargo",
  signature: new RegExp(`${STEP.source}|^running \\d+ tests?$|^test result: `),
  read: (lines) => {
    keepUnreported(lines, /^[.i]*F[.iF]*(?: |$)/, /^failures:$/);
    cutNoise(lines, {
      "passing tests": /^(?:test .+ \.\.\. ok$| +PASS \[ *[\d.]+s\] )/,
      "build steps": STEP,
      "progress lines": /^(?:running \d+ tests?|[.iF]{20,}(?: \d+\/\d+)?|\.+ \d+\/\d+)$/,
      hints: /^note: (?:run with `RUST_BACKTRACE=|Some details are omitted, run with)/,
    });
    for (const [index, line] of lines.entries()) {
      if (!/^thread .* panicked at /.test(line.text)) continue;
      const end = endOf(lines, index + 1, ({ text }) => !/^(?:$|stack backtrace:|thread |test )/.test(text));
      for (const part of lines.slice(index, end)) keep(part);
    }
  },
};

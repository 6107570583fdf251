import { cutNoise, type Format } from "../format.ts";
import { keep } from "../line.ts";

const COMPILE =
  /^(?:libtool: compile: +|ccache )?\S{0,200}\b(?:cc|gcc|g\+\+|c\+\+|clang|clang\+\+)(?:-\d+)? (?:.*? )?-c(?: |$)/;
const STEP =
  /^(?:\[[ \d%/]+\] (?:(?:Building|Compiling) \S+ object|Built target|Linking (?:C|CXX|target|static)) | {2}(?:CC|CXX|AR|CCLD|CXXLD)(?: \[M\]|\([\w.]+\))? +\S+$|-- (?:Detecting|Check for working|Looking for|Performing Test) (?!.*(?:not found|[Ff]ailed)))/;
const DIRECTORY = /^g?make(?:\[\d+\])?: (?:Leaving directory|Nothing to be done)/;

/** make, CMake and Ninja. A link command stays: its libraries and their order are what a linker's error is about. */
export const build: Format = {
  name: "build",
  signature: new RegExp(`${COMPILE.source}|${STEP.source}`),
  read: (lines) => {
    // One compile command stays, for its flags.
    keep(lines.find((line) => COMPILE.test(line.text)));
    cutNoise(lines, { "compile commands": COMPILE, "build steps": STEP, "progress lines": DIRECTORY });
  },
};

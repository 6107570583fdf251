// An esbuild plugin that runs the module which reads @pydantic/genai-prices, and bundles its exports as plain data.
// As one JSON text a table is one syntax node for the host to scan, and not five thousand.
import { build } from "esbuild";

export const inlinePrices = {
  name: "inline-prices",
  setup: (bundler) =>
    bundler.onLoad({ filter: /prices[\\/]published\.ts$/ }, async ({ path }) => {
      const { outputFiles } = await build({ entryPoints: [path], bundle: true, format: "esm", write: false });
      const code = Buffer.from(outputFiles[0].contents).toString("base64");
      const exports = Object.entries(await import(`data:text/javascript;base64,${code}`));
      return {
        contents: exports
          .map(([name, value]) => `export const ${name} = JSON.parse(${JSON.stringify(JSON.stringify(value))});`)
          .join("\n"),
      };
    }),
};

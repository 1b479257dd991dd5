// danfojs-node needs native TensorFlow and a package from outside npm, and our `overrides` do not reach those who
// install us. So it ships bundled, on TensorFlow's pure JavaScript core.
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const pureTensorFlow = {
  name: "pure-tensorflow",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^@tensorflow\/tfjs(-node)?$/ }, () => ({ path: "tensorflow", namespace: "pure" }));
    onLoad({ filter: /./, namespace: "pure" }, () => ({
      // PROD keeps TensorFlow from advertising its native back end on first use.
      contents: `
        const tf = require("@tensorflow/tfjs-core");
        require("@tensorflow/tfjs-backend-cpu");
        require("@tensorflow/tfjs-core/dist/public/chained_ops/register_all_chained_ops");
        tf.env().set("PROD", true);
        module.exports = tf;`,
      resolveDir: process.cwd(),
    }));
    // The chained operations are ES modules that must extend the same copy of the core.
    onResolve({ filter: /^@tensorflow\/tfjs-(core|backend-cpu)$/ }, ({ path }) => ({
      path: `${process.cwd()}/node_modules/${path}/dist/index.js`,
    }));
  },
};

export async function bundleDanfo() {
  const { metafile } = await build({
    entryPoints: ["src/run/danfo/index.ts"],
    outfile: "dist/danfo.cjs",
    bundle: true,
    platform: "node",
    external: ["plotly.js-dist-min"],
    plugins: [pureTensorFlow],
    minifyWhitespace: true,
    minifySyntax: true,
    // Node prints the line on which an error was thrown.
    lineLimit: 200,
    legalComments: "none",
    metafile: true,
    logLevel: "error",
  });
  const folders = new Set(
    Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  writeFileSync("dist/danfo.licenses.txt", [...folders].sort().map(licenceOf).join("\n\n"));
}

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [
    `===== ${name} ${version} (${license}) =====`,
    ...files.map((file) => readFileSync(`${folder}/${file}`, "utf8")),
  ].join("\n\n");
}

function edit(file, from, to) {
  const text = readFileSync(file, "utf8");
  if (!text.includes(from)) throw new Error(`${file} no longer has ${from}`);
  writeFileSync(file, text.replaceAll(from, to));
}

/** Users do not have danfo installed, so its declarations ship among ours. Call this once those are written. */
export function copyDanfoTypes() {
  const filter = (path) => path.endsWith(".d.ts") || (statSync(path).isDirectory() && !path.endsWith("test"));
  cpSync("node_modules/danfojs-node/dist", "dist/types/danfo", { recursive: true, filter });
  edit("dist/types/run/frames.d.ts", '"danfojs-node"', '"../danfo/danfojs-node/src/index.js"');
  // Text can be compared too.
  for (const name of ["eq", "ne"])
    edit(
      "dist/types/danfo/danfojs-base/core/series.d.ts",
      `${name}(other: Series |`,
      `${name}(other: string | boolean | Series |`,
    );
  // `plot` needs a browser. Left out, it would pass for a column. This way the compiler's error gives the advice.
  for (const file of ["core/frame", "core/series", "shared/types"]) {
    const advice = 'plot: { "Draw with show({ data, mark, encoding })": never };';
    edit(`dist/types/danfo/danfojs-base/${file}.d.ts`, "plot(divId: string): IPlotlyLib;", advice);
  }
}

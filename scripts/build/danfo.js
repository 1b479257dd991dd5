// danfojs-node needs native TensorFlow and a package from outside npm, and our `overrides` do not reach those who
// install us. So it ships bundled, on TensorFlow's pure JavaScript core.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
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

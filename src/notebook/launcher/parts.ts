import { createRequire } from "node:module";
import { requireModule } from "../../base/package.js";

// The parts of tslab that the kernel is built from. They are no public interface, so package.json pins its version.

interface Parts {
  "./converter": typeof import("tslab/dist/converter.js");
  "./executor": typeof import("tslab/dist/executor.js");
  "./jupyter": typeof import("tslab/dist/jupyter.js");
  "./metadata": typeof import("tslab/dist/metadata.js");
  "@tslab/typescript-for-tslab": typeof import("@tslab/typescript-for-tslab");
}

const requireInTslab = createRequire(requireModule.resolve("tslab/dist/main.js"));

export const tslabPart = <Name extends keyof Parts>(name: Name): Parts[Name] => requireInTslab(name);

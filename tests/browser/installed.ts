// Installs the tarball that $SAMESTEP_TARBALL names in the scratch folder. blank.html has it as `library`.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { root, scratch } from "./support";

writeFileSync(join(scratch, "package.json"), '{"type": "module"}');
execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", resolve(process.env.SAMESTEP_TARBALL ?? "")], { cwd: scratch });
export const options = { bundle: true, absWorkingDir: scratch, nodePaths: [join(root, "node_modules")], logLevel: "error" as const };
buildSync({ ...options, nodePaths: [], entryPoints: ["samestep"], globalName: "library", outfile: "library.js" });
writeFileSync(join(scratch, "blank.html"), '<script src="library.js"></script>');

// The npm package beside Rapier's: start-up, adding bodies and stepping. Each round is a new process.
// Run `./dev npm` first, and then `npx jiti bench/rapier.ts`.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { buildSync } from "esbuild";

const columns = ["Import and init", "Add 5,000 boxes", "Step 500 boxes"];
const engines = ["rapier", "float", "fixed"];

mkdirSync("build/bench", { recursive: true });
buildSync({ entryPoints: ["bench/rapier_round.ts"], outfile: "build/bench/rapier_round.mjs", format: "esm" });
const best = engines.map(() => columns.map(() => Infinity));
for (let round = 0; round < 5; round++) {
  engines.forEach((engine, place) => {
    const times = JSON.parse(execFileSync(process.execPath, ["build/bench/rapier_round.mjs", engine], { encoding: "utf8" })) as number[];
    best[place] = times.map((time, column) => Math.min(time, best[place][column]));
  });
}
console.log("| ms, the least of 5 | Rapier | Float | Fixed | Rapier / Float | Rapier / Fixed |\n|---|---|---|---|---|---|");
columns.forEach((name, column) => {
  const times = best.map((own) => own[column]);
  console.log(`| ${name} | ${[...times, times[0] / times[1], times[0] / times[2]].map((each) => each.toFixed(2)).join(" | ")} |`);
});

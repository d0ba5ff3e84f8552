// The `peglab` program, to hold the page to.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";

const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../../target");
const program = process.env.PEGLAB ?? join(target, "debug/peglab");

export const folder = mkdtempSync(join(tmpdir(), "peglab-"));
after(() => rmSync(folder, { recursive: true }));

export function peglab(...words) {
  return execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** Runs a line that the page shows, as a user who pasted it would. */
export function paste(line) {
  execFileSync("sh", ["-c", line.replace(/(?<=^|\| )peglab/, '"$0"'), program], {
    cwd: folder,
    stdio: "pipe",
  });
}

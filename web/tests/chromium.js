// Headless Chromium, and the built page for a browser to open from disk.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

export const PAGE = new URL("../dist/peglab.html", import.meta.url).href;

/** The path in the environment's `variable`, or else that of the `program` on the PATH. */
export function findBrowser(variable, program) {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
  const path = process.env[variable] ?? places.find(existsSync);
  assert.ok(path, `put \`${program}\` on the PATH, or set ${variable} to a browser's path`);
  return path;
}

export function launch() {
  return chromium.launch({ executablePath: findBrowser("CHROMIUM", "chromium") });
}

/** Puts the page, its style, its scripts and the library together as `dist/peglab.html`. */

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

const OUTPUT = "dist/peglab.html";
/** Small enough to send by mail. */
const MOST_BYTES = 4_000_000;
const STYLES = ["style", "board", "play", "lab"];

function bundle(entry: string): string {
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2023",
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

function read(path: string): string {
  return readFileSync(path, "utf8");
}

const main = bundle("page/main.ts");
const wasm = readFileSync("generated/peglab_web_bg.wasm");
const library = gzipSync(wasm, { level: 9 }).toString("base64");
const licences = [read("../LICENSE"), read("../NOTICE")].join("\n\n");

// The page may load nothing, and may run no script but its own, whatever a link has brought.
const policy = [
  "default-src 'none'",
  `script-src 'sha256-${createHash("sha256").update(main).digest("base64")}' 'wasm-unsafe-eval'`,
  "worker-src blob:",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
];

const parts: Record<string, string> = {
  "{{policy}}": policy.join("; "),
  "<!-- {{style}} -->": `<style>${STYLES.map((name) => bundle(`page/${name}.css`)).join("")}</style>`,
  "{{licences}}": licences.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
  "<!-- {{scripts}} -->": [
    `<script id="library" type="text/plain">${library}</script>`,
    `<script id="worker" type="text/plain">${bundle("page/worker.ts")}</script>`,
    `<script>${main}</script>`,
  ].join("\n"),
};
let page = read("page/index.html");
for (const [place, part] of Object.entries(parts)) {
  page = page.replace(place, () => part);
}

const bytes = Buffer.byteLength(page);
if (bytes > MOST_BYTES) {
  throw new Error(`the page has grown to ${bytes} bytes`);
}
mkdirSync("dist", { recursive: true });
writeFileSync(OUTPUT, page);
console.log(`wrote web/${OUTPUT}, ${(bytes / 1e6).toFixed(1)} MB`);

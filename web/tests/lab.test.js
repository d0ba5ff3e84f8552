import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { folder, paste, peglab } from "./binary.js";
import { open, press, sees } from "./browser.js";

const link = (tab, ...settings) => `#${tab}?${new URLSearchParams(settings)}`;

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  await file.saveAs(join(folder, name));
  return readFileSync(join(folder, name));
}

test("the lab opens on Keltch's question, answered", async (t) => {
  const page = await open(t, "#lab");
  await sees(page, "When should the heuristic take over?");
  await sees(page, /Best at winning: .*10.*0\.4345 % exactly/);
  await sees(page, /^100,000 games for each policy$/);
  assert.equal((await download(page, "sweep.png")).toString("latin1", 1, 4), "PNG");
  assert.match((await download(page, "sweep.svg")).toString(), /^<svg/);
});

test("an experiment's files equal the program's", async (t) => {
  const page = await open(t, "#lab");
  const lab = page.locator("#lab");
  await lab.getByLabel("Board").selectOption("triangle6");
  await lab.getByLabel("Empty hole").fill("4");
  await lab.getByLabel("Games").fill("12k");
  await lab.getByLabel("Seed").fill("77");
  await lab.getByLabel("Policy 3", { exact: true }).fill("softmax(moves - 0..2 * isolated)");
  await lab.getByLabel("A policy to add").selectOption("Bell's rule of thumb");
  await press(page, "Add");
  await press(page, "Run");
  await sees(page, /^12,000 games for each policy$/);

  await download(page, "experiment.toml");
  peglab("run", "experiment.toml", "--out", "from-file");
  paste(`${await page.locator("#same-counts").textContent()} --out from-line`);
  for (const name of ["summary.csv", "distribution.csv", "comparisons.csv", "convergence.csv"]) {
    const ours = (await download(page, name)).toString();
    assert.equal(ours, readFileSync(join(folder, "from-file", name), "utf8"), name);
    assert.equal(ours, readFileSync(join(folder, "from-line", name), "utf8"), name);
  }

  const friend = await open(t, new URL(page.url()).hash);
  await sees(friend, /^12,000 games for each policy$/);
  assert.equal(
    await friend.locator("#report").innerText(),
    await lab.locator("#report").innerText(),
  );
});

test("a bad policy is marked at its place, and can be mended", async (t) => {
  const page = await open(t, link("lab", ["policy", "random"], ["policy", "maximize(1 + movs)"]));
  const field = page.getByLabel("Policy 2", { exact: true });
  assert.equal(await page.locator(".fault mark").textContent(), "movs");
  assert.equal(await field.getAttribute("aria-invalid"), "true");
  assert.match(await page.getByRole("alert").textContent(), /moves/);
  await field.fill("maximize(1 + moves)");
  await field.press("Enter");
  await sees(page, /^100,000 games for each policy$/);
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("Stop ends long work and keeps what there is, and the lab works on", async (t) => {
  const page = await open(t, link("lab", ["policy", "random"], ["games", "300000000"]));
  await sees(page, "of 300,000,000 games");
  await page.getByRole("progressbar").waitFor();
  const workers = page.workers().map((worker) => worker.waitForEvent("close"));
  await press(page, "Stop");
  await Promise.any(workers);
  await sees(page, "Stopped.");
  await sees(page, "of 300,000,000 games");
  await page.getByLabel("Games").fill("500");
  await press(page, "Run");
  await sees(page, /^500 games for each policy$/);
});

test("work too large for a browser is refused with its command", async (t) => {
  const page = await open(t, link("lab", ["policy", "random"], ["games", "1e14"]));
  await sees(page, "too large for a browser");
  assert.match(await page.locator(".fault .command").textContent(), /^peglab run .*--games 1e14/);
});

test("text from a link stays text", async (t) => {
  const markup = "<b id=planted>x</b>";
  const fields = {
    play: ["board", "start", "pegs", "goal", "moves"],
    lab: ["board", "policy", "games", "seed", "exact"],
    why: ["policy"],
  };
  const page = await open(t);
  for (const [tab, names] of Object.entries(fields)) {
    for (const name of names) {
      await page.evaluate((hash) => (location.hash = hash), link(tab, [name, `${markup}${name}`]));
      await page.locator(`#${tab} .fault`).waitFor();
      assert.equal(await page.locator("#planted").count(), 0, `${name} in ${tab}`);
    }
  }
  assert.match(await page.locator("#why .fault").textContent(), /<b id=planted>/);

  // A sound policy can look like a tag too.
  const policy = "prefer(moves<pairs and pairs>moves)";
  const lab = await open(t, link("lab", ["policy", policy], ["games", "10"]));
  await sees(lab, "same counts");
  assert.equal(await lab.locator("#report pairs").count(), 0);
  assert.match(await lab.locator("#report").textContent(), /moves ?< ?pairs and pairs ?> ?moves/);
});

test("an experiment without a policy is refused", async (t) => {
  const page = await open(t, link("lab", ["policy", "sax"], ["games", "1"]));
  await sees(page, /^1 game for each policy$/);
  await press(page, "Remove policy 1");
  await press(page, "Run");
  assert.match(await page.getByRole("alert").textContent(), /polic/);
});

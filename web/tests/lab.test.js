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
  await sees(page, "switch(at = 1..13), at best (at = 10), wins 0.434 % of its games.");
  await sees(page, "Yours wins 2.5 times as often.");
  await sees(page, "100,000 games for each policy");
  assert.equal((await download(page, "sweep.png")).toString("latin1", 1, 4), "PNG");
  assert.match((await download(page, "sweep.svg")).toString(), /^<svg/);
});

test("an experiment's files equal the program's", async (t) => {
  const page = await open(t, link("lab", ["policy", "random"], ["policy", "sax"], ["games", "1"]));
  const lab = page.locator("#lab");
  await lab.getByLabel("Board").selectOption("4x5");
  await lab.getByLabel("Empty hole").fill("2");
  await lab.getByLabel("Games").fill("2.5k");
  await lab.getByLabel("Seed").fill("77");
  await lab.getByLabel("Policy 2", { exact: true }).fill("softmax(moves - 0..2 * isolated)");
  await lab.getByLabel("Chance of a slip").fill("2%");
  await lab.getByText("How to write a rule").click();
  await press(page, "prefer(not into(corners), moves)");
  await press(page, "Run");
  await sees(page, /^2,500 games for each policy$/);
  await sees(page, "By exact odds");
  await sees(page, "Yours reaches");

  await download(page, "experiment.toml");
  peglab("run", "experiment.toml", "--no-charts", "--out", "from-file");
  paste(`${await page.locator("#same-counts").textContent()} --no-charts --out from-line`);
  for (const name of ["summary.csv", "distribution.csv", "comparisons.csv", "ceilings.csv"]) {
    const ours = (await download(page, name)).toString();
    assert.equal(ours, readFileSync(join(folder, "from-file", name), "utf8"), name);
    assert.equal(ours, readFileSync(join(folder, "from-line", name), "utf8"), name);
  }
});

test("each row leads to its Why, and to watching it play", async (t) => {
  const settings = [
    ["policy", "switch(at = 9..10)"],
    ["slip", "0%,7%"],
    ["games", "10"],
  ];
  const page = await open(t, link("lab", ...settings));
  const name = "switch(at = 9..10): at = 10, slip = 0.07";
  const wins = await page
    .locator(".standings tr", { hasText: name })
    .locator(".wins")
    .textContent();
  await page.getByRole("link", { name: `Why: ${name}` }).click();
  await sees(page, `This policy wins ${wins} of its games.`);
  assert.equal(await page.locator("#why").getByLabel("Chance of a slip").inputValue(), "7%");
  await page.goBack();
  await page.getByRole("link", { name: `Watch: ${name}` }).click();
  await sees(page, /The moves of switch\(at = 10.* with a slip of 7%/);
});

test("a search can be stopped, and the rule that it found does as well in the lab", async (t) => {
  const settings = [
    ["policy", "random"],
    ["slip", "5%"],
    ["games", "10"],
  ];
  const page = await open(t, link("lab", ...settings));
  await press(page, "Look for a better rule");
  await sees(page, "The best of");
  await press(page, "Stop");
  const rule = await page.locator("#found-rule").textContent();
  const [wins] = /[\d.]+ %/.exec(await page.locator("#found-score").textContent());
  paste(`${await page.locator("#search-on pre").textContent()} --trials 5 --no-charts --out tuned`);
  await press(page, "Make it my rule");
  await sees(page, `${rule} wins ${wins} of its games.`);
  assert.equal(await page.getByLabel("Policy 2", { exact: true }).inputValue(), rule);
});

test("games come before odds that are out of reach", async (t) => {
  const settings = [
    ["board", "french"],
    ["start", "1"],
    ["policy", "minimize(isolated)"],
  ];
  const page = await open(t, link("lab", ...settings, ["games", "100"]));
  await sees(page, "minimize(isolated) won none of 100 games.");
  await sees(page, "The games are done.");
  await press(page, "Stop");
  assert.match((await download(page, "summary.csv")).toString(), /isolated\),2001,100,0,/);
});

test("the guide has the board and the library's catalogs, and each example plays", async (t) => {
  const page = await open(t, link("lab", ["policy", "maximize(count(top))"], ["games", "10"]));
  assert.doesNotMatch(await page.getByRole("alert").textContent(), /file|peglab/);
  await press(page, "See how to write a rule");
  await page.locator("#lab").getByText("Sets of holes").click();
  await sees(page, "the holes that began empty");
  await page.locator('#lab .board [data-hole="15"]').waitFor();
  await press(page, "Remove policy 1");
  const examples = page.locator("#lab .examples button");
  await examples.evaluateAll((buttons) => buttons.forEach((button) => button.click()));
  await press(page, "Run");
  await sees(page, /^10 games for each policy$/);
  assert.equal(await page.getByRole("link", { name: "Why:" }).count(), await examples.count());
});

test("on a phone, and with large text, no tab scrolls sideways or cuts a rule off", async (t) => {
  const policy = "prefer(not into(corners) and not out_of(interior), moves - 2 * isolated)";
  const settings = [
    ["policy", "random"],
    ["policy", policy],
    ["slip", "5%"],
    ["games", "10"],
  ];
  const page = await open(t, link("lab", ...settings), { viewport: { width: 390, height: 800 } });
  const overflowing = (elements) =>
    elements
      .filter((element) => element.checkVisibility() && !element.matches("input, select, option"))
      .filter(
        (element) =>
          element.getBoundingClientRect().right > innerWidth ||
          (element.matches(".scroller, .card") && element.scrollWidth > element.clientWidth) ||
          (element.matches(".policy") && element.scrollHeight > element.clientHeight + 1),
      )
      .map((element) => element.outerHTML.slice(0, 60));
  const answers = { Lab: ".standings .wins", Why: ".bars td", Play: "#board .peg" };
  for (const [tab, answer] of Object.entries(answers)) {
    await page.getByRole("link", { name: tab, exact: true }).click();
    await page.locator(answer).last().waitFor();
    await page
      .locator("main details")
      .evaluateAll((all) => all.forEach((one) => (one.open = true)));
    for (const size of ["200%", "100%"]) {
      await page.evaluate(async (size) => {
        document.documentElement.style.fontSize = size;
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      }, size);
      assert.deepEqual(
        await page.locator("body *").evaluateAll(overflowing),
        [],
        `${tab}, ${size}`,
      );
    }
  }
});

test("a bad policy is marked at its place and can be mended, and none at all is refused", async (t) => {
  const page = await open(t, link("lab", ["policy", "random"], ["policy", "maximize(1 + movs)"]));
  const field = page.getByLabel("Policy 2", { exact: true });
  assert.equal(await page.locator(".fault mark").textContent(), "movs");
  assert.equal(await field.getAttribute("aria-invalid"), "true");
  assert.match(await page.getByRole("alert").textContent(), /moves/);
  await field.fill('learned("model.safetensors")');
  await field.press("Enter");
  await sees(page, "A page has no files");
  await field.fill("maximize(1 + moves)");
  await field.press("Enter");
  await sees(page, "maximize(1 + moves) never wins.");
  assert.equal(await page.getByRole("alert").count(), 0);

  await press(page, "Remove policy 2");
  await press(page, "Remove policy 1");
  await press(page, "Run");
  assert.match(await page.getByRole("alert").textContent(), /polic/);
});

test("rounds keep the scroll and the focus, Stop keeps what there is, and the lab works on", async (t) => {
  const page = await open(t);
  // The page hears of a round only when the test says so, however quick the machine is.
  await page.evaluate(
    (hash) => {
      window.rounds = [];
      const { set } = Object.getOwnPropertyDescriptor(Worker.prototype, "onmessage");
      Object.defineProperty(Worker.prototype, "onmessage", {
        set(hear) {
          set.call(this, (event) => {
            if (/^."(round|fault)"/.test(event.data)) window.rounds.push(() => hear(event));
            else hear?.(event);
          });
        },
      });
      location.hash = hash;
    },
    link("lab", ["policy", "random"], ["games", "300000000"]),
  );
  await page.waitForFunction(() => window.rounds.length >= 2);
  const showRound = (index) => page.evaluate((index) => window.rounds[index](), index);
  await showRound(0);
  await sees(page, "of 300,000,000 games");
  const save = page.getByRole("button", { name: "convergence.svg" });
  for (const [index, control] of [
    page.getByRole("link", { name: "Why: random" }),
    save,
  ].entries()) {
    await control.focus();
    const before = await control.boundingBox();
    const played = await page.locator("#played").textContent();
    await showRound(1 - index);
    assert.notEqual(await page.locator("#played").textContent(), played);
    assert.ok(await control.evaluate((element) => element === document.activeElement));
    assert.ok(Math.abs((await control.boundingBox()).y - before.y) < 2);
  }
  const workers = page.workers().map((worker) => worker.waitForEvent("close"));
  await press(page, "Stop");
  await Promise.any(workers);
  await sees(page, "Stopped.");
  await sees(page, "of 300,000,000 games");
  await page.getByLabel("Games").fill("500");
  await press(page, "Run");
  await sees(page, /^500 games for each policy$/);
});

test("work that is too large for the program too is refused without a command", async (t) => {
  const page = await open(t, link("lab", ["policy", "random"], ["games", "1e14"]));
  await sees(page, "too large for a browser");
  await sees(page, "Ask for fewer games");
  assert.equal(await page.locator(".fault .command").count(), 0);
});

test("text from a link stays text", async (t) => {
  const markup = "<b id=planted>x</b>";
  const fields = {
    play: ["board", "start", "pegs", "goal", "moves"],
    lab: ["board", "policy", "slip", "games", "seed", "exact"],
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
  const sound = link("lab", ["policy", policy], ["games", "10"]);
  await page.evaluate((hash) => (location.hash = hash), sound);
  await sees(page, "same counts");
  assert.equal(await page.locator("pairs").count(), 0);
  assert.match(await page.locator("#report").textContent(), /moves ?< ?pairs and pairs ?> ?moves/);
});

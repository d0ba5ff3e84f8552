import assert from "node:assert/strict";
import { test } from "node:test";

import { peglab } from "./binary.js";
import { madeMoves, open, pegs, press, sees } from "./browser.js";

const tab = (page, name) => page.getByRole("link", { name, exact: true }).click();
const rule = (page, name) => page.locator(`#${name} [name="policy"]`);

for (const policy of ["switch(at = 5)", "softmax(2 * same_peg)"]) {
  test(`each card of ${policy} leads to a game in which it plays as the card says`, async (t) => {
    const page = await open(t, `#why?${new URLSearchParams({ start: 1, policy })}`);
    await sees(page, `${policy} on triangle5 from hole 1`);
    const cards = await page.locator("#blunders li").all();
    const texts = await page.locator("#blunders li").allInnerTexts();
    assert.equal(new Set(texts).size, 5);
    for (const [index, card] of cards.entries()) {
      const shown = await card
        .locator(".peg, .mover, .taken")
        .evaluateAll((holes) => holes.map((hole) => Number(hole.dataset.hole)));
      await card.getByRole("link", { name: "Play on from here" }).click();
      await madeMoves(page, 14 - shown.length);
      await sees(page, "Moves that keep the win");
      assert.deepEqual(await pegs(page), shown);
      assert.equal(await rule(page, "play").inputValue(), policy);

      const made = new URLSearchParams(page.url().split("?")[1]).get("moves") ?? "";
      const { moves } = JSON.parse(peglab("hint", "--start=1", "--policy", policy, "--json", made));
      for (const { move, chance } of moves.filter(({ wins }) => !wins)) {
        const share = chance === 1 ? "100" : (100 * chance).toPrecision(3);
        const named = `${move[0]} → ${move[2]}${chance > 0 ? ` (${share} %)` : ""}`;
        assert.ok(texts[index].replaceAll("\u00a0", " ").includes(named), named);
      }
      await page.goBack();
    }
  });
}

test("a card stands for mirror images only if the puzzle has them", async (t) => {
  const page = await open(t, "#why?start=5&policy=random");
  await sees(page, "This policy wins 0.173 % of its games.");
  await sees(page, "or to a mirror image");
  await page.locator("#why").getByLabel("Empty hole").fill("2");
  await press(page, "Explain");
  await sees(page, "random on triangle5 from hole 2");
  assert.equal(await page.getByText("mirror").count(), 0);
});

test("an edit hides the answer, survives a reload, and goes along to other tabs", async (t) => {
  const page = await open(t, "#why?pegs=2,4,8");
  await sees(page, "max-next-moves on triangle5 from pegs 2+4+8");
  assert.equal(await page.locator("#why").getByLabel("Pegs in").inputValue(), "2,4,8");
  await page.locator("#why").getByLabel("Empty hole").fill("1");
  await rule(page, "why").fill("sax");
  await page.locator('#why [name="slip"]').fill("5%");
  await page.reload();
  await sees(page, "Press Explain");
  assert.ok(await page.locator("#verdict").isHidden());
  await tab(page, "Play");
  await sees(page, "triangle5 from hole 1");
  assert.equal(await rule(page, "play").inputValue(), "sax");
  await tab(page, "Why");
  await sees(page, "sax with a slip of 5% on triangle5 from hole 1");
  await tab(page, "Watch it play");
  await madeMoves(page, 1);
  await sees(page, "The moves of sax with a slip of 5%.");
});

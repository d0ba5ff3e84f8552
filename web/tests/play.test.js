import assert from "node:assert/strict";
import { test } from "node:test";

import { paste, peglab } from "./binary.js";
import { hole, madeMoves, open, pegs, press, sees } from "./browser.js";

const WIN = JSON.parse(peglab("solve", "--start", "5", "--json")).moves;
const written = (moves) => moves.map(([from, , to]) => `${from}-${to}`).join(",");

test("a whole game is won by clicks, and ranked against random play", async (t) => {
  const page = await open(t);
  for (const [index, [from, , to]] of WIN.entries()) {
    await hole(page, from).click();
    await hole(page, to).click();
    await madeMoves(page, index + 1);
  }
  await sees(page, "A win, with 1 peg left in hole 13.");
  // Butler's odds, 3069653093 / 1778112000000.
  await sees(page, "Random play wins 0.173 % of its games. These are the exact odds.");
});

test("moves are made by touch on a phone", async (t) => {
  const page = await open(t, "", { viewport: { width: 360, height: 740 }, hasTouch: true });
  await hole(page, 14).tap();
  await hole(page, 5).tap();
  await madeMoves(page, 1);
  await sees(page, "13 pegs left");
});

test("moves are made by keyboard, and holes have labels", async (t) => {
  const page = await open(t, "#play?board=english");
  await hole(page, 1).focus();
  for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("button", { name: "Hole 5: peg, movable, chosen" }).waitFor();
  await page.getByRole("button", { name: "Hole 17: empty, reachable" }).waitFor();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await madeMoves(page, 1);
  assert.match(page.url(), /moves=5-17$/);
  assert.equal(await page.evaluate(() => document.activeElement.dataset.hole), "17");
});

test("a link shares a game, and Undo, Redo, Back and reload keep it", async (t) => {
  const page = await open(t, `#play?start=5&moves=${written(WIN.slice(0, 3))}`);
  await madeMoves(page, 3);
  const afterThree = await pegs(page);
  await press(page, "Undo");
  await madeMoves(page, 2);
  await page.reload();
  await madeMoves(page, 2);

  const friend = await open(t, new URL(page.url()).hash);
  await press(friend, "Redo");
  await madeMoves(friend, 3);
  assert.deepEqual(await pegs(friend), afterThree);

  await page.goBack();
  await madeMoves(page, 3);
  await page.getByRole("link", { name: "Why" }).click();
  await page.reload();
  await page.getByRole("link", { name: "Play", exact: true }).click();
  assert.match(page.url(), new RegExp(written(WIN.slice(0, 3))));
});

test("a lost game leads back to its first mistake, where marks show the saving moves", async (t) => {
  const page = await open(t, "#play?start=5&moves=14-5,2-9,7-2,1-4");
  await madeMoves(page, 4);
  await press(page, "Go to my first mistake");
  await sees(page, "lost the game");
  await sees(page, "Moves that keep the win");
  const made = new URLSearchParams(page.url().split("?")[1]).get("moves");
  const { moves } = JSON.parse(peglab("hint", "--start", "5", "--json", made));
  const winning = moves.filter((move) => move.wins);
  assert.ok(winning.length > 0 && winning.length < moves.length);
  assert.equal(await page.locator("#board .arrow.saving").count(), winning.length);
  await press(page, "Redo");
  await sees(page, "No move can win from here.");
});

test("a position is drawn, and its solution is watched", async (t) => {
  const page = await open(t);
  await hole(page, 1).waitFor();
  await press(page, "Draw a position");
  await press(page, "Clear the board");
  for (const number of [2, 4]) {
    await page.getByRole("button", { name: `Hole ${number}: empty` }).click();
    await page.getByRole("button", { name: `Hole ${number}: peg` }).waitFor();
  }
  assert.deepEqual(await pegs(page), [2, 4, 8]);
  await press(page, "Done");
  await press(page, "Watch a solution");
  await sees(page, "A win");
});

test("a policy is watched to the end of its game", async (t) => {
  const page = await open(t, `#play?start=5&moves=${written(WIN.slice(0, 10))}`);
  await madeMoves(page, 10);
  await page.getByLabel("Watch a policy play").fill("optimal");
  await press(page, "Watch");
  await sees(page, "A win");
});

test("a puzzle without a solution says why, and blames no move", async (t) => {
  const page = await open(t, "#play?board=french&moves=6-19");
  await press(page, "Go to my first mistake");
  await sees(page, "this puzzle has no solution");
  await press(page, "Watch a solution");
  await sees(page, "There is no win from here. The proof is by position class.");
});

test("a link with an illegal move says so, and offers a new game", async (t) => {
  const page = await open(t, "#play?start=5&moves=14-5,1-4");
  assert.match(await page.getByRole("alert").textContent(), /Move 2/);
  await page.getByRole("link", { name: "Start a new game" }).click();
  await sees(page, "Jump pegs until one is left.");
});

test("every board in the menu opens on a game that can be won", async (t) => {
  const page = await open(t);
  const options = await page.locator('#play [name="board"] option:not([value=""])').all();
  assert.ok(options.length > 10);
  for (const option of options) {
    const board = await option.getAttribute("value");
    await page.locator('#play [name="board"]').selectOption(board);
    await page.waitForURL(new RegExp(`board=${board}(&|$)`));
    const start = new URLSearchParams(page.url().split("?")[1]).get("start");
    const flags = start ? ["--start", start] : [];
    assert.equal(JSON.parse(peglab("solve", "--json", "--board", board, ...flags)).result, "win");
  }
});

test("a slip in the setup leaves the game on the board", async (t) => {
  const page = await open(t, "#play?start=5&moves=14-5");
  await madeMoves(page, 1);
  await page.locator("#play").getByLabel("Last peg in").fill("99");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator(".fault mark").textContent(), "99");
  assert.ok(await hole(page, 5).isVisible());
  assert.match(page.url(), /moves=14-5/);
});

test("leaving Play ends its search, which would otherwise take the address back", async (t) => {
  const page = await open(t, "#play?board=english");
  await page.getByLabel("Watch a policy play").fill("mcts(1000000)");
  await press(page, "Watch");
  await page.getByRole("progressbar").waitFor();
  const ends = page.workers().map((worker) => worker.waitForEvent("close"));
  await page.getByRole("link", { name: "Why" }).click();
  await Promise.any(ends);
  assert.match(page.url(), /#why/);
});

test("a field that is typed in and left by a tap is the puzzle that is solved", async (t) => {
  const page = await open(t, "", { viewport: { width: 390, height: 844 }, hasTouch: true });
  const start = page.locator("#play").getByLabel("Empty hole");
  await start.tap();
  await start.selectText();
  await page.keyboard.type("1");
  await page.getByRole("button", { name: "Watch a solution" }).tap();
  await madeMoves(page, 1);
  assert.match(page.url(), /start=1&moves=[46]-1/);
});

test("a click counts though the marks arrive while the button is down", async (t) => {
  const page = await open(t, "#play?start=5");
  await hole(page, 5).hover();
  await page.mouse.down();
  await page.locator("#marks").dispatchEvent("click");
  await sees(page, "Moves that keep the win");
  await page.mouse.up();
  await sees(page, "More than one peg can jump there.");
});

test("a new goal keeps the game, and so does a look at the drawing", async (t) => {
  const page = await open(t, "#play?start=5&moves=14-5");
  await page.locator("#play").getByLabel("Last peg in").fill("13");
  await press(page, "Draw a position");
  await press(page, "Done");
  await sees(page, "triangle5 from hole 5 to hole 13");
  assert.match(page.url(), /goal=13&moves=14-5$/);
});

test("a dealt puzzle has its grade, and a game in the fewest chains makes par", async (t) => {
  const page = await open(t, "#play?board=english&goal=start");
  await page.getByLabel("Grade").selectOption("3");
  await press(page, "Deal a puzzle");
  await sees(page, /^Grade 3\. Par is \d+ chains?\./);
  const dealt = ["--board", "english", "--pegs", (await pegs(page)).join(","), "--goal", "17"];
  const { moves } = JSON.parse(peglab("solve", "--fewest-chains", "--json", ...dealt));
  const chains = moves.filter(([from], index) => from !== moves[index - 1]?.[2]).length;
  await page.goto(`${page.url()}&moves=${written(moves)}`);
  await sees(page, new RegExp(`Par is ${chains} chains?, and you made it`));
});

test("on a large board, the moves that are proved so far are marked", async (t) => {
  const game = "board=wiegleb&goal=23&moves=38-23,30-32,23-38,8-23";
  const page = await open(t, `#play?${game}&marks=on`);
  await sees(page, /Proved to keep the win: .* Not settled/);
  await press(page, "Stop");
  assert.ok((await page.locator("#board .arrow.saving").count()) > 0);
});

test("a sample without a win does not say that there are none", async (t) => {
  const french = ["--board", "french", "--start", "1"];
  const { moves } = JSON.parse(peglab("solve", "--json", ...french));
  const page = await open(t, `#play?board=french&start=1&moves=${written(moves)}`);
  await sees(page, "Random play wins too rarely to be seen. This is from 500,000 random games.");
});

test("a pasted graph is played, and asks which peg a jump goes over", async (t) => {
  const page = await open(t);
  await page.locator('#play [name="board"]').selectOption("");
  await page.locator('#play [name="drawing"]').fill("edges = [[1, 2], [2, 3], [3, 4], [4, 1]]");
  await page.keyboard.press("Tab");
  await sees(page, "drawing from hole 1");
  await hole(page, 1).click();
  await press(page, "Over 4");
  await madeMoves(page, 1);
  assert.deepEqual(await pegs(page), [1, 2]);
  await page.getByRole("link", { name: "Why" }).click();
  await sees(page, "max-next-moves on drawing from hole 1");
  paste(await page.locator("#same-explanation").textContent());
});

test("no move is dropped, and WebKit's 100 history calls in 10 s are never reached", async (t) => {
  const page = await open(t, "#play?start=5&moves=14-5");
  await madeMoves(page, 1);
  await page.evaluate(() => {
    window.calls = [];
    for (const name of ["pushState", "replaceState"]) {
      const call = history[name].bind(history);
      history[name] = (...values) => (window.calls.push(performance.now()), call(...values));
    }
    for (let turn = 0; turn < 100; turn++) {
      for (const id of ["undo", "redo"]) document.getElementById(id).click();
    }
    document.getElementById("marks").click();
  });
  await page.waitForURL(/moves=14-5&marks=on$/);
  const calls = await page.evaluate(() => window.calls);
  assert.ok(calls.every((time, index) => index < 100 || time - calls[index - 100] > 10_000));
});

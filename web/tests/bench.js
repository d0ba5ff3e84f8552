// Times the built page in headless Chromium, from a change of its address to the answer on show.

import { launch, PAGE } from "./chromium.js";

const GAMES = 4;
const ENGLISH_MOVES = 14;

const browser = await launch();
const page = await browser.newPage();

/** The seconds until `selector` holds a text that matches `pattern`, timed within the page. */
function time(address, selector, pattern) {
  return page.evaluate(
    async ([address, selector, pattern]) => {
      const began = performance.now();
      const element = document.querySelector(selector);
      element.textContent = "";
      location.hash = address;
      while (!pattern.test(element.textContent)) {
        const fault = element.closest("section").querySelector(".fault");
        if (fault) throw new Error(fault.textContent);
        await new Promise((go) => setTimeout(go));
      }
      return (performance.now() - began) / 1000;
    },
    [address, selector, pattern],
  );
}

function report(work, seconds) {
  console.log(`${seconds.toFixed(3).padStart(7)} s  ${work}`);
}

/** Plays seeded random moves, and gives the time that the marks took after each. */
async function timeMarks(board, most, seed) {
  const times = [];
  const moves = [];
  while (moves.length < most) {
    const address = `#play?board=${board}&moves=${moves.join()}&marks=on&game=${seed}`;
    times.push(await time(address, "#advice", /win/));
    const choose = async (state) => {
      const holes = await page.locator(`#board .${state}[data-hole]`).all();
      seed = (seed * 48271) % 2147483647;
      return holes[seed % holes.length];
    };
    const peg = await choose("movable");
    const from = await peg.getAttribute("data-hole");
    await peg.click();
    moves.push(`${from}-${await (await choose("reachable")).getAttribute("data-hole")}`);
  }
  return times;
}

await page.goto(PAGE);
await page.locator("#board svg").waitFor();
report("opening the page", (await page.evaluate(() => performance.now())) / 1000);

report("triangle: the slowest marks", Math.max(...(await timeMarks("triangle", 4, 1))));
report("triangle: a move", await time("#play?start=5&moves=14-5", "#standing", /left/));
report("triangle: why", await time("#why?start=5&policy=random", "#verdict", /wins/));
report("Keltch: exact odds and first games", await time("#lab?seed=2", "#played", /games/));
await page.locator("#take-away").waitFor();
report("Keltch: all games", await time("#lab?seed=1", "#played", /^100,000 games/));
const two = "#lab?policy=random&policy=max-next-moves";
report("triangle: two policies", await time(two, "#played", /^100,000 games/));

const times = [];
for (let seed = 1; seed <= GAMES; seed++) {
  times.push(...(await timeMarks("english", ENGLISH_MOVES, seed)));
}
times.sort((a, b) => a - b);
report(`English marks: the median of ${times.length}`, times[times.length >> 1]);
report("English marks: the slowest", times.at(-1));
for (const policy of ["random", "max-next-moves", "prefer(isolated == 0, moves)"]) {
  const address = `#lab?board=english&policy=${policy}&games=1000000&exact=never`;
  report(`English: games of ${policy}`, await time(address, "#played", /^1,000,000 games/));
}
const english = "?board=english&policy=random";
report("English: odds of random play", await time(`#lab${english}`, "#gauges", /By exact/));
report("English: why", await time(`#why${english}`, "#verdict", /wins/));
await browser.close();

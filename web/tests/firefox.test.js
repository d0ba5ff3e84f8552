// The page in stock Firefox, which Playwright cannot drive. Puppeteer does, by WebDriver BiDi.

import assert from "node:assert/strict";
import { test } from "node:test";

import puppeteer from "puppeteer-core";

import { findBrowser, PAGE } from "./chromium.js";

/** Puppeteer's profile turns off updates and telemetry. With these, nothing is looked up either. */
const NO_NETWORK = {
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

const ANSWERS = {
  Play: ["#standing", "pegs"],
  Lab: ["#best", "wins 0.434 % of its games"],
  Why: ["#verdict", "never wins"],
};

test("each tab answers in Firefox", async (t) => {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findBrowser("FIREFOX", "firefox-esr"),
    extraPrefsFirefox: NO_NETWORK,
  });
  t.after(() => browser.close());
  const [page] = await browser.pages();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(PAGE);
  for (const [tab, [selector, text]] of Object.entries(ANSWERS)) {
    await page.evaluate((hash) => (location.hash = hash), tab.toLowerCase());
    const says = (selector, text) => {
      const answer = document.querySelector(selector);
      return answer.checkVisibility() && answer.textContent.includes(text);
    };
    await page.waitForFunction(says, { polling: 100 }, selector, text);
  }
  assert.deepEqual(errors, []);
});

/** From following a sign-in link to a painted overview, with a month of history, a cold daemon and a cold cache. */

import { openDatabase } from '@aiq/store/database';
import { pathsFor } from '@aiq/store/paths';
import type { Page } from 'playwright-core';
import { launchBrowser, newPage, signInLink } from '../support/browser.ts';
import { busyMonth } from '../support/month.ts';
import { type Benchmark, inTurns } from './benchmark.ts';
import { inWorld } from './in-world.ts';

/** By the page's own clock, which starts with the navigation: the frame after the first that has `selector` in it. */
async function timeToShow(selector: string, visit: (page: Page) => Promise<unknown>): Promise<number> {
  const browser = await launchBrowser();
  try {
    // A user's browser is up already. This one's first page waits for the rest of its start.
    await (await newPage(browser)).page.screenshot();
    const { page } = await newPage(browser);
    await page.addInitScript(`window.shownAt = new Promise(function look(resolve) {
      if (document.querySelector(${JSON.stringify(selector)})) requestAnimationFrame(() => resolve(performance.now()));
      else requestAnimationFrame(() => look(resolve));
    })`);
    await visit(page);
    await page.locator(selector).first().waitFor();
    return await page.evaluate<number>('window.shownAt');
  } finally {
    await browser.close();
  }
}

const figure = () =>
  inWorld(async (w) => {
    w.configure('[daemon]\nlisten = "127.0.0.1:0"\n');
    const db = openDatabase(pathsFor(w.env));
    db.transaction(() => busyMonth(w, db));
    db.close();
    const link = await signInLink(w);
    return timeToShow('.account-row:nth-of-type(20)', (page) => page.goto(link));
  });

/** The same browser on a page of one line. */
const floor = () =>
  timeToShow('h1', async (page) => {
    await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '<h1>aiq</h1>' }));
    await page.goto('http://127.0.0.1/');
  });

export const dashboard: Benchmark = async (report, runs = 3) =>
  report({
    name: 'Dashboard, 20 accounts and a month',
    target: { most: 500 },
    ...(await inTurns(runs, { figure, floor })),
  });

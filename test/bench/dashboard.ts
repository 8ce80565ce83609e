/** From following a sign-in link to a painted view, with a month of history, a large batch, a new daemon and a cold cache. */

import { openDatabase } from '@aiq/store/database';
import { pathsFor } from '@aiq/store/paths';
import type { Page } from 'playwright-core';
import { launchBrowser, newPage, signInLink } from '../support/browser.ts';
import { busyMonth } from '../support/month.ts';
import { madeUpBatch } from '../support/staged-batch.ts';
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

const BATCH = {
  id: 'b47c1000',
  total: 10_000,
  through: 9_900,
  hours: 20,
  jobs: 8,
  state: { paused: 'You paused it.' },
};

/** `measure` gets a sign-in link. */
const inBusyWorld = (measure: (link: string) => Promise<number>) =>
  inWorld(async (w) => {
    w.configure('[daemon]\nlisten = "127.0.0.1:0"\n');
    const db = openDatabase(pathsFor(w.env));
    db.transaction(() => madeUpBatch(w, db, { ...BATCH, accounts: busyMonth(w, db) }));
    db.close();
    return measure(await signInLink(w));
  });

const overview = () => inBusyWorld((link) => timeToShow('.account-row:nth-of-type(20)', (page) => page.goto(link)));

/** A sign-in link leads to the overview, so this loads the page anew, at the batch's address. */
const batch = () =>
  inBusyWorld((link) =>
    timeToShow('.split:has(.item-grid) .item-row', async (page) => {
      await page.goto(link);
      await page.locator('.account-row').first().waitFor();
      await page.goto('about:blank');
      await page.goto(`${new URL(link).origin}/#/queue/${BATCH.id}`);
    }),
  );

/** The same browser on a page of one line. */
const floor = () =>
  timeToShow('h1', async (page) => {
    await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '<h1>aiq</h1>' }));
    await page.goto('http://127.0.0.1/');
  });

export const dashboard: Benchmark = async (report, runs = 3) => {
  const samples = await inTurns(runs, { overview, batch, floor });
  const row = (name: string, figure: number[]) => report({ name, target: { most: 500 }, figure, floor: samples.floor });
  row('Dashboard, 20 accounts, a month and a batch of 10,000', samples.overview);
  row("The same, on the batch's view", samples.batch);
};

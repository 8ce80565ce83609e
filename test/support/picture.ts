/** Usage: node scripts/run-ts.mjs test/support/picture.ts     Draws docs/dashboard.png from a made-up night. */
import { join } from 'node:path';
import { openDatabase } from '@aiq/store/database';
import { pathsFor } from '@aiq/store/paths';
import { launchBrowser, newPage, signInLink } from './browser.ts';
import { createWorld, ROOT } from './checkout.ts';
import { madeUpBatch } from './staged-batch.ts';
import { morningZone, stageNight } from './staged-night.ts';

const w = await createWorld();
const browser = await launchBrowser();
try {
  await stageNight(w);
  const db = openDatabase(pathsFor(w.env));
  const accounts = ['claude/work', 'codex/team'];
  madeUpBatch(w, db, { id: '3f9a61c2', total: 200, through: 150, hours: 8, jobs: 3, accounts });
  db.close();
  const viewport = { width: 1280, height: 800 };
  const { page } = await newPage(browser, { viewport, deviceScaleFactor: 1.5, timezoneId: morningZone() });
  await page.goto(await signInLink(w));
  await page.getByRole('region', { name: 'Needs you' }).waitFor();
  await page.screenshot({ path: join(ROOT, 'docs/dashboard.png'), fullPage: true });
} finally {
  await browser.close();
  await w.close();
}

/** Usage: node scripts/run-ts.mjs test/support/picture.ts     Draws docs/dashboard.png from a made-up night. */
import { join } from 'node:path';
import { launchBrowser, newPage, signInLink } from './browser.ts';
import { createWorld, ROOT } from './checkout.ts';
import { morningZone, stageNight } from './staged-night.ts';

const w = await createWorld();
const browser = await launchBrowser();
try {
  await stageNight(w);
  const viewport = { width: 1280, height: 800 };
  const { page } = await newPage(browser, { viewport, deviceScaleFactor: 1.5, timezoneId: morningZone() });
  await page.goto(await signInLink(w));
  await page.getByRole('region', { name: 'Needs you' }).waitFor();
  await page.screenshot({ path: join(ROOT, 'docs/dashboard.png'), fullPage: true });
} finally {
  await browser.close();
  await w.close();
}

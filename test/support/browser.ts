import { findExecutable } from '@aiq/os/files';
import type { World } from '@aiq/rehearsal/world';
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from 'playwright-core';

/** The program in AIQ_TEST_BROWSER, or `chromium` on PATH. */
export const launchBrowser = (): Promise<Browser> =>
  chromium.launch({
    executablePath: findExecutable(process.env.AIQ_TEST_BROWSER ?? 'chromium', { PATH: process.env.PATH ?? '' }),
    args: ['--disable-gpu', '--disable-quic'],
  });

export const signInLink = async (w: World): Promise<string> => (await w.ok(['ui', '--print'])).trim();

/** A page in a browser profile of its own, with a list of its script errors, policy violations and outside requests. */
export async function newPage(browser: Browser, options: BrowserContextOptions = {}) {
  const page: Page = await (await browser.newContext(options)).newPage();
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => /^(http:\/\/127\.0\.0\.1:|file:)/.test(request.url()) || faults.push(request.url()));
  return { page, faults };
}

/** A new page that is signed in to the world's dashboard, with the steps that a user takes on it. */
export async function signedInPage(browser: Browser, w: World, options: BrowserContextOptions = {}) {
  const { page, faults } = await newPage(browser, options);
  page.setDefaultTimeout(60_000);
  await page.goto(await signInLink(w));
  await page.getByRole('navigation', { name: 'Views' }).waitFor();
  type Within = Page | Locator;
  const see = (text: string | RegExp, within: Within = page) => within.getByText(text).first().waitFor();
  const press = (name: string, within: Within = page) => within.getByRole('button', { name, exact: true }).click();
  const go = (name: string | RegExp, within: Within = page) => within.getByRole('link', { name }).first().click();
  return { page, faults, see, press, go };
}

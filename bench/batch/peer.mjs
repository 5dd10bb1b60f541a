// What a careful programmer would write by hand: one page for each lane, used again for every row.
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';

const [executablePath, url, file, lanes] = process.argv.slice(1);
const [fields, ...rows] = readFileSync(file, 'utf8').trim().split('\n').map((line) => line.split(','));
const browser = await chromium.launch({ executablePath });
const context = await browser.newContext();

/** @returns {Promise<void>} */
async function lane() {
  const page = await context.newPage();
  for (let row = rows.shift(); row; row = rows.shift()) {
    await page.goto(url);
    for (const [i, field] of fields.entries()) await page.fill(`[name=${field}]`, row[i]);
    await page.click('button');
    await page.getByText('Stored').waitFor();
  }
}

await Promise.all(Array.from({ length: Number(lanes) }, lane));
await browser.close();

// Carries out one order for each line of input, and answers each with a line.
import {createInterface} from 'node:readline';
import {chromium} from 'playwright-core';

/** @typedef {{action: string, url: string, values: Record<string, string>}} Order */
/** @typedef {import('playwright-core').Page} Page */

const browser = await chromium.launch({executablePath: process.argv[1]});
const main = await browser.newPage();

/** @param {Page} page @param {Order} order */
async function send(page, {values}) {
  for (const [name, value] of Object.entries(values)) await page.fill(`[name=${name}]`, value);
  await page.click('form button');
  await page.getByText('Stored').waitFor();
}

/** @param {Order} order */
async function sendApart(order) {
  const page = await browser.newPage();
  await page.goto(order.url);
  await send(page, order);
  await page.close();
}

/** @type {Record<string, (order: Order) => Promise<unknown>>} */
const actions = {
  open: ({url}) => main.goto(url),
  send: order => send(main, order),
  sendFour: order => Promise.all(Array.from({length: 4}, () => sendApart(order))),
  fill: () => main.locator('input').first().fill('text'),
  text: () => main.innerText('body'),
  check: ({values}) => main.getByText(Object.keys(values)[0]).first().isVisible(),
  picture: () => main.screenshot(),
};

for await (const line of createInterface({input: process.stdin})) {
  const order = JSON.parse(line);
  await actions[order.action](order);
  console.log('done');
}
await browser.close();

// The picture of a computer, with the target outlined.
import {request} from './api.js';
import {byId, setText} from './dom.js';

/** @typedef {import('./api.js').Frame} Frame */

const RETRY_MS = 1000;
const picture = /** @type {HTMLImageElement} */ (byId('picture'));
let size = {width: 1, height: 1};
let watched = '';
let watching = new AbortController();

/** Shows a computer's screen as it changes. With no name, it asks for no pictures. @param {string} computer */
export async function watch(computer) {
  if (computer === watched) return;
  watching.abort();
  watched = computer;
  watching = new AbortController();
  const {signal} = watching;
  let shown = '';
  while (watched !== '' && !signal.aborted) {
    try {
      /** @type {Frame} */
      const frame = await request(`frame?${new URLSearchParams({computer, shown})}`, {signal});
      shown = frame.tag;
      draw(frame);
    } catch {
      await new Promise(resolve => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** @param {Frame} frame */
function draw(frame) {
  setText(byId('address'), frame.url ?? '');
  setText(byId('note'), frame.dialog ? `The page says: ${frame.dialog}\nWhen you have control, Enter is OK and Escape is Cancel.` : frame.note ?? '');
  byId('note').hidden = Boolean(frame.jpeg);
  // Behind a dialog the picture stays.
  byId('screen').hidden = Boolean(frame.note);
  byId('target').hidden = !frame.target;
  if (!frame.jpeg) return;
  size = frame;
  picture.src = `data:image/jpeg;base64,${frame.jpeg}`;
  if (!frame.target) return;
  const [left, top, right, bottom] = frame.target;
  byId('target').style.inset = [top / size.height, 1 - right / size.width, 1 - bottom / size.height, left / size.width].map(share => `${share * 100}%`).join(' ');
}

/** Where on the computer's own screen the pointer is. @param {MouseEvent} event */
export function placeOf(event) {
  const box = picture.getBoundingClientRect();
  return {x: (event.clientX - box.left) / box.width * size.width, y: (event.clientY - box.top) / box.height * size.height};
}

/* What the checks ask of a page. They see only what a user sees: its text, its pixels and its layout. */
const all = (selector) => [...document.querySelectorAll(selector)];
const text = (selector) => all(selector).map((element) => element.innerText).join("\n");
const near = (value, wanted, tolerance) => Math.abs(value - wanted) <= tolerance;

/** The number at the start of a text, with its SI prefix. */
function number(words) {
  const [, digits, prefix] = /^(-?[\d.]+(?:e[-+]?\d+)?)(?: to \S+)?(?: ([pnµmkM])(?=[sVAWHNΩ]))?/.exec(words) || [];
  return digits * ({p: 1e-12, n: 1e-9, µ: 1e-6, m: 1e-3, k: 1e3, M: 1e6}[prefix] || 1);
}

const after = (words, mark) => number(words.slice(words.indexOf(mark) + mark.length + 1));
const legends = (name) => all(".legend > div").filter((entry) => entry.firstChild.textContent === name)
  .map((entry) => [...entry.lastChild.children].map((value) => value.textContent).join("  "));
const reading = (name, nth = 0) => number(legends(name)[nth]);
const place = (cursor) => after(all(".places")[0].innerText.replace(/\n/g, " "), cursor);
const named = (selector, name) => all(selector).find((element) => element.firstChild.textContent === name);
const slider = (name) => named("#sliders label", name)?.querySelector("input");
const shown = (name) => named("#sliders label", name).querySelector("output").textContent;
const setting = (name) => number(shown(name));
const gauge = (name) => number(named("#gauges > div", name).lastChild.textContent);

function pointOn(selector, share = 0.5) {
  const {left, top, width, height} = all(selector)[0].getBoundingClientRect();
  return {x: Math.round(left + share * width), y: Math.round(top + height / 2)};
}

function isAboveTheFold(selector) {
  const boxes = all(selector).map((element) => element.getBoundingClientRect());
  return boxes.length > 0 && boxes.every(({bottom, right, height}) => height > 0 && bottom <= innerHeight && right <= innerWidth);
}

function overlap(selector) {
  const boxes = all(selector).map((element) => element.getBoundingClientRect()).filter(({width}) => width > 0);
  return boxes.some((a) => boxes.some((b) => a !== b && a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom && b.top < a.bottom));
}

/** Whether any text is cut off, lies outside its panel, or still has the program's own markup in it. */
function hasFlawedText() {
  const isCut = (element) => getComputedStyle(element).overflowX === "hidden" && element.scrollWidth > element.clientWidth + 1;
  const spills = (element) => element.getBoundingClientRect().right > element.closest("section").getBoundingClientRect().right;
  return all("body :not(.view, .graph *)").some(isCut) || all(".legend span, .places span, .places b, .captions span, .gauges b, .keys output").some(spills) ||
    overlap(".places > div > *, .readout button") || /`|N\*m/.test(document.body.innerText);
}

/** The point of the view that a label's line leads to. */
function namedPoint(name) {
  const {e: x, f: y} = new DOMMatrix(named(".label:not(:empty)", name).previousSibling.style.transform);
  return {x: Math.round(x), y: Math.round(y)};
}

const pointsAt = (name, isWanted) => painted("#view canvas", isWanted).some(({x, y}) => near(x, namedPoint(name).x, 1) && near(y, namedPoint(name).y, 1));
/** How far up its rail a block is drawn, from 0 to 1. */
const upTheRail = (name, low, high) => (namedPoint(low).y - namedPoint(name).y) / (namedPoint(low).y - namedPoint(high).y);

/** The least distance between the colours of two names in the first legend, in steps of red, green and blue. */
function closestColours() {
  const colours = [...all(".legend")[0].querySelectorAll(".name")].map((name) => getComputedStyle(name).color.match(/\d+/g));
  return Math.min(...colours.flatMap((own, nth) => colours.slice(0, nth).map((other) => Math.hypot(...own.map((value, k) => value - other[k])))));
}

/** The places of a canvas's pixels of some colour. */
function painted(selector, isWanted) {
  const canvas = typeof selector === "string" ? all(selector)[0] : selector, {width, height} = canvas, places = [];
  const copy = Object.assign(document.createElement("canvas"), {width, height}).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const pixels = copy.getImageData(0, 0, width, height).data;
  for (let k = 0; k < pixels.length; k += 4) {
    if (pixels[k + 3] > 100 && isWanted(pixels[k], pixels[k + 1], pixels[k + 2])) places.push({x: k / 4 % width, y: Math.floor(k / 4 / width)});
  }
  return places;
}

const isBlue = (red, green, blue) => blue - red > 100;
const isOrange = (red, green, blue) => red - blue > 100;
const isRed = (red, green, blue) => red > 120 && green < 50 && blue < 50;
const curves = () => all(".graph").filter((graph) => painted(graph.querySelector("canvas"), isBlue).length > 200).length;

/** By how many pixels the upper edge of the first curve wavers, over the right half of its plot. */
function waver() {
  const tops = new Map(), width = all(".graph canvas")[0].width;
  painted(".graph canvas", isBlue).forEach(({x, y}) => x > width / 2 && x < width - 40 && !tops.has(x) && tops.set(x, y));
  return tops.size > 100 ? Math.max(...tops.values()) - Math.min(...tops.values()) : NaN;
}

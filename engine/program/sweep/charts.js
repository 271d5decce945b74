/* The histogram and the scatter plot of one measurement, as SVG, each with its key and its limits. */
/* global addTo, withUnit, roundStep, colourAt, FAILING */
/* exported addHistogram, addScatter */
"use strict";

/**
 * @typedef {{name: string, unit: string, share: number, peak: boolean, trough: boolean, correlation: number,
 *            share_interval?: number[], correlation_interval?: number[]}} Cause
 * @typedef {{name: string, unit: string, count: number, mean: number, deviation: number, least: number, most: number,
 *            least_in: number, most_in: number, limits: (number | null)[], passing: number[], failing: number[],
 *            causes: Cause[], family?: {name: string, unit: string, levels: number[]}, points: number[][]}} Spread
 */

const CHART = {width: 520, height: 200, left: 76, right: 484, top: 14, bottom: 166};
/** The height of the row, between a plot and its axis, for the runs that have no measurement. */
const RUG = 18;
const LIMIT_LINE = {stroke: "#1c2430", "stroke-dasharray": "5 3", class: "limit"};

/** @param {Element} parent @param {string} tag @param {Record<string, string | number>} attributes */
function addShape(parent, tag, attributes, text = "") {
  const shape = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  Object.entries(attributes).forEach(([name, value]) => shape.setAttribute(name, String(value)));
  shape.textContent = text;
  return shape;
}

/** Round ticks that span some values.
 * @param {number[]} values */
function ticksFor(values, finest = 0) {
  const least = Math.min(...values), most = Math.max(...values);
  const step = roundStep(Math.max((most - least || Math.abs(most) || 1) / 4, finest)), margin = Number(least === most);
  const first = Math.floor(least / step) - margin, last = Math.ceil(most / step) + margin;
  return Array.from({length: Math.min(last - first + 1, 10)}, (_, index) => (first + index) * step);
}

/** @param {Element} parent @param {{ticks: number[], unit: string}} across @param {{ticks: number[], unit: string}} up
 * @param {string} title @param {string[][]} key each entry's text and colour @param {number} [rug] the height to leave free above the axis */
function addChart(parent, across, up, title, key, rug = 0) {
  const {width, height, left, right, top, bottom} = CHART, figure = addTo(parent, "div");
  const svg = addShape(figure, "svg", {viewBox: `0 0 ${width} ${height}`}), entries = addTo(figure, "div", "", "key");
  const scale = (/** @type {number[]} */ ticks, /** @type {number} */ from, /** @type {number} */ to) =>
    (/** @type {number} */ value) => from + (value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0]) * (to - from);
  const x = scale(across.ticks, left, right), y = scale(up.ticks, bottom - rug, top);
  for (const tick of up.ticks) {
    addShape(svg, "line", {x1: left, x2: right, y1: y(tick), y2: y(tick), stroke: "#e2e6ec"});
    addShape(svg, "text", {x: left - 6, y: y(tick) + 4, "text-anchor": "end"}, withUnit(tick, up.unit, 9));
  }
  across.ticks.forEach((tick) => addShape(svg, "text", {x: x(tick), y: bottom + 15, "text-anchor": "middle"}, withUnit(tick, across.unit, 9)));
  addShape(svg, "text", {x: (left + right) / 2, y: height - 3, "text-anchor": "middle"}, title);
  key.forEach(([text, colour]) => { addTo(entries, "span", text).style.color = colour; });
  return {svg, x, y};
}

/** A limit far from every run would squeeze the runs into a line, so the key alone gives it.
 * @param {Spread} spread */
function limitsOf({limits, least, most, unit}) {
  const stated = /** @type {number[]} */ (limits.filter((limit) => limit !== null)), reach = 3 * (most - least) || Infinity;
  const drawn = stated.filter((limit) => limit >= least - reach && limit <= most + reach);
  return {drawn, key: stated.map((limit) => [`┅ limit ${withUnit(limit, unit, 6)}${drawn.includes(limit) ? "" : ", off the plot"}`, LIMIT_LINE.stroke])};
}

/** @param {Element} parent @param {Spread} spread */
function addHistogram(parent, spread) {
  const {name, unit, least, most, passing, failing} = spread, limits = limitsOf(spread);
  const tallest = Math.max(...passing.map((count, bin) => count + failing[bin]));
  const {svg, x, y} = addChart(parent, {ticks: ticksFor([least, most, ...limits.drawn]), unit}, {ticks: ticksFor([0, tallest], 1), unit: ""},
    `runs by ${name}`, [["■ passed", colourAt(0)], ["■ failed some .expect", FAILING], ...limits.key]);
  const width = (x(most) - x(least)) / passing.length;
  passing.forEach((count, bin) => {
    const bar = {x: x(least) + bin * width, width: Math.max(width - 1, 2)};
    addShape(svg, "rect", {...bar, y: y(count), height: y(0) - y(count), fill: colourAt(0)});
    addShape(svg, "rect", {...bar, y: y(count + failing[bin]), height: y(0) - y(failing[bin]), fill: FAILING});
  });
  limits.drawn.forEach((limit) => addShape(svg, "line", {x1: x(limit), x2: x(limit), y1: CHART.top, y2: CHART.bottom, ...LIMIT_LINE}));
}

/** Against its strongest cause. Each level of a second, stepped cause has its colour, and a line if it is a curve.
 * @param {Element} parent @param {Spread} spread */
function addScatter(parent, spread) {
  const {name, unit, least, most, causes, family} = spread, limits = limitsOf(spread);
  const points = spread.points.filter(([cause]) => cause !== null).sort((a, b) => a[0] - b[0]);
  const measured = points.filter(([, value]) => value !== null), missing = points.filter(([, value]) => value === null);
  const levels = family ? family.levels.map((level) => `● ${family.name} = ${withUnit(level, family.unit)}`) : ["● passed"];
  const {svg, x, y} = addChart(parent, {ticks: ticksFor(points.map(([cause]) => cause)), unit: causes[0].unit}, {ticks: ticksFor([least, most, ...limits.drawn]), unit},
    `${name} against ${causes[0].name}`, [...levels.map((text, level) => [text, colourAt(level)]), ["○ failed", FAILING],
      ...missing.length > 0 ? [["× not measured", FAILING]] : [], ...limits.key], missing.length > 0 ? RUG : 0);
  if (missing.length > 0) addShape(svg, "text", {x: CHART.left - 6, y: CHART.bottom, "text-anchor": "end"}, "no value");
  for (const [cause, , , level] of missing) {
    addShape(svg, "path", {d: `M${x(cause) - 3} ${CHART.bottom - 7}l6 6m0 -6l-6 6`, stroke: family && level >= 0 ? colourAt(level) : FAILING, class: "missing"});
  }
  const causeValues = new Set(points.map(([cause]) => cause));
  if (family && causeValues.size * levels.length === points.length) {
    levels.forEach((_, level) => addShape(svg, "polyline", {fill: "none", stroke: colourAt(level),
      points: measured.filter((point) => point[3] === level).map(([cause, value]) => `${x(cause)},${y(value)}`).join(" ")}));
  }
  for (const [cause, value, passed, level] of measured) {
    const fill = passed || family ? colourAt(level) : "none";
    addShape(svg, "circle", {cx: x(cause), cy: y(value), r: passed ? 2.4 : 3, fill, stroke: passed ? "none" : FAILING, opacity: 0.75});
  }
  limits.drawn.forEach((limit) => addShape(svg, "line", {x1: CHART.left, x2: CHART.right, y1: y(limit), y2: y(limit), ...LIMIT_LINE}));
}

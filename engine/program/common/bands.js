/* Draws a signal that is known by its least and its greatest value in each slice of time. */
/* exported drawBand */
"use strict";

/** The bounds are pairs, by slice. A run that stands still has a `last` instant, at which its last slice is cut short.
 * @typedef {{start: number, slice: number, bounds: ArrayLike<number>, last?: {time: number, value: number}}} Band */

/** Pixels. A ripple with a shorter period would beat against the pixels, so it is drawn as its envelope. */
const FINEST_RIPPLE = 6;

/** One top and one bottom for each column of pixels that holds a slice. y grows downwards.
 * @param {any} drawing */
function columnsOf({points, plotArea: {y, h}}) {
  /** @type {{x: number, top: number, bottom: number}[]} */
  const columns = [];
  for (const point of points) {
    if (!Number.isFinite(point.y_top)) continue;
    const top = y + h * Math.min(point.y_top, point.y_bottom), bottom = y + h * Math.max(point.y_top, point.y_bottom);
    const last = columns[columns.length - 1];
    if (last && Math.floor(point.canvasx) === Math.floor(last.x)) {
      last.top = Math.min(last.top, top);
      last.bottom = Math.max(last.bottom, bottom);
    } else {
      columns.push({x: point.canvasx, top, bottom});
    }
  }
  return columns;
}

/** Whether most of the visible crests are closer together than FINEST_RIPPLE.
 * @param {{x: number, top: number, bottom: number}[]} columns */
function isFineRipple(columns) {
  let extreme = Infinity, isRising = true, lastCrest = -Infinity, balance = 0;
  for (const {x, top, bottom} of columns) {
    const middle = (top + bottom) / 2, gain = isRising ? extreme - middle : middle - extreme;
    if (gain > 0) extreme = middle;
    if (gain > -0.25) continue;
    if (isRising) {
      balance += x - lastCrest <= FINEST_RIPPLE ? 1 : -1;
      lastCrest = x;
    }
    extreme = middle;
    isRising = !isRising;
  }
  return balance > 0;
}

/** The morphological closing: it bridges each gap of up to 2·radius values, and keeps every peak and every edge in place.
 * @param {number[]} values @param {number} radius @param {(...values: number[]) => number} outer @param {(...values: number[]) => number} inner */
function closing(values, radius, outer, inner) {
  const sweep = (/** @type {number[]} */ list, /** @type {(...values: number[]) => number} */ choose) =>
    list.map((_, index) => choose(...list.slice(Math.max(index - radius, 0), index + radius + 1)));
  return radius > 0 ? sweep(sweep(values, outer), inner) : values;
}

/** A plotter for dygraphs. The band is a line where its bounds are close.
 * @param {any} drawing @returns {number} the radius of the closing that it was drawn with, in columns */
function drawBand(drawing) {
  const columns = columnsOf(drawing), context = drawing.drawingContext;
  // A period of one to three slices beats against the slices themselves, which shows once a column holds only a few.
  const showsSlices = drawing.points.length < 3 * columns.length;
  const pitch = drawing.plotArea.w / drawing.points.length;
  const radius = isFineRipple(columns) ? Math.ceil(FINEST_RIPPLE / Math.max(pitch, 1)) : Number(showsSlices);
  const tops = closing(columns.map(({top}) => top), radius, Math.min, Math.max);
  const bottoms = closing(columns.map(({bottom}) => bottom), radius, Math.max, Math.min);
  context.beginPath();
  columns.forEach(({x}, index) => context.lineTo(x, tops[index]));
  for (let index = columns.length - 1; index >= 0; index--) context.lineTo(columns[index].x, bottoms[index]);
  Object.assign(context, {fillStyle: drawing.color, strokeStyle: drawing.color, lineWidth: 1.3, lineJoin: "round", globalAlpha: 0.3});
  context.fill();
  context.globalAlpha = 1;
  context.stroke();
  return radius;
}

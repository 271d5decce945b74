/* Reads a band at one time, so that the figures agree with what is drawn. */
/* exported readBand */
"use strict";

/** One crest or one pulse leaves at most two slices that are not straight. More than that, close together, are a ripple. */
const MOST_LONE_TURNS = 2;

/** The change from one slice to the next, or NaN where the signal does not run straight through its slice.
 * @param {ArrayLike<number>} bounds @param {number} own */
function slopeThrough(bounds, own) {
  const middle = (/** @type {number} */ index) => (bounds[2 * index] + bounds[2 * index + 1]) / 2;
  const before = Math.max(own - 1, 0), after = Math.min(own + 1, bounds.length / 2 - 1);
  const low = bounds[2 * own], high = bounds[2 * own + 1], slope = (middle(after) - middle(before)) / (after - before) || 0;
  const overlapWith = (/** @type {number} */ index) => index === own ? 0 : Math.min(high, bounds[2 * index + 1]) - Math.max(low, bounds[2 * index]);
  // A ramp spans its slope, and a jump twice the slope that its neighbours give. A ripple overlaps its neighbours.
  return high - low > 1.5 * Math.abs(slope) || Math.max(overlapWith(before), overlapWith(after)) > (high - low) / 4 ? NaN : slope;
}

/** @param {ArrayLike<number>} bounds @param {number} own @param {number} reach the slices to look at on each side */
function isRipple(bounds, own, reach) {
  let turns = 0;
  for (let index = Math.max(own - reach, 0); index <= own + reach && 2 * index < bounds.length; index++) turns += Number(isNaN(slopeThrough(bounds, index)));
  return turns > MOST_LONE_TURNS;
}

/** The closing of the bounds at one slice: the innermost edges among the windows of 2·radius + 1 slices that hold it.
 * @param {ArrayLike<number>} bounds @param {number} own @param {number} radius @returns {Reading} */
function edgesAt(bounds, own, radius) {
  const count = bounds.length / 2;
  const [low, high] = [-1, 1].map((sign, side) => {
    const [before, after] = [-1, 1].map((way) => {
      let extreme = -Infinity;
      return Array.from({length: 2 * radius + 1}, (_, distance) => {
        const value = sign * bounds[2 * (own + way * distance) + side];
        return extreme = value > extreme ? value : extreme;
      });
    });
    const windows = before.flatMap((extreme, back) => {
      const centre = own - back + radius;
      return centre >= 0 && centre < count ? Math.max(extreme, after[2 * radius - back]) : [];
    });
    return sign * Math.min(...windows);
  });
  return [low, high];
}

/** The edges of the drawn band where the signal ripples. Elsewhere it is one value if the signal runs straight through
 * its slice, and else the bounds of that slice.
 * @param {Band} band @param {number} time @param {number} pixel the time that one spans
 * @param {number} radius as drawBand() gives it @returns {Reading} */
function readBand({start, slice, bounds, last}, time, pixel, radius) {
  if (last && time === last.time && Number.isFinite(last.value)) return [last.value, last.value];
  const count = bounds.length / 2, place = (time - start) / slice;
  if (!(count > 0 && place > -1 && place < count + 2)) return [NaN, NaN];
  const own = Math.max(0, Math.min(Math.floor(place), count - 1)), column = Math.max(1, Math.min(pixel / slice, count));
  if (isRipple(bounds, own, Math.ceil((radius + 1) * column))) return edgesAt(bounds, own, Math.ceil((radius + 0.5) * column - 0.5));
  const low = bounds[2 * own], high = bounds[2 * own + 1], slope = slopeThrough(bounds, own);
  if (isNaN(slope)) return [low, high];
  const width = last ? Math.min((last.time - start) / slice - own, 1) : 1;
  const share = Math.max(0, Math.min((place - own) / width, 1)), value = low + (high - low) * (slope < 0 ? 1 - share : share);
  return [value, value];
}

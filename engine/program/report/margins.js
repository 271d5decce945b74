/* The marks of a loop's crossover and margins on its Bode plot. */
/* global withUnit, PALETTE */
/* exported marksOf, drawMarks */
"use strict";

/** @typedef {{name: string, loop: string, kind: string, value: number | null}} Margin */
/** A bar at one frequency, from the level of instability to the curve.
 * @typedef {{kind: string, label: string, frequency: number, level: number, reached: number}} Mark */

/** Where one curve passes a level, with the value that the other has there.
 * @param {number[][]} curve @param {number[][]} other
 * @param {(before: number, after: number) => number} levelFor the level that a line of the curve may pass */
function crossingsOf(curve, other, levelFor) {
  return curve.slice(1).flatMap(([to, after], row) => {
    const [from, before] = curve[row], level = levelFor(before, after), share = (level - before) / (after - before);
    if (!(share >= 0 && share <= 1)) return [];
    return [{frequency: from * (to / from) ** share, value: other[row][1] + share * (other[row + 1][1] - other[row][1])}];
  });
}

/** The nearest of −180°, −540° and their kin.
 * @param {number} degrees */
function nearestInversion(degrees) {
  return 360 * Math.round((degrees + 180) / 360) - 180;
}

/** Each margin is marked at that crossing of the plotted curves which is nearest to its measured value.
 * @param {Margin[]} margins @param {number[][]} gain @param {number[][]} phase rows of a frequency and a value
 * @returns {Mark[]} */
function marksOf(margins, gain, phase) {
  return margins.flatMap(({name, kind, value}) => {
    if (value === null) return [];
    const label = `${name} ${withUnit(value, kind === "crossover" ? "Hz" : kind === "phase" ? "deg" : "dB", 3)}`;
    if (kind === "crossover") return [{kind, label, frequency: value, level: 0, reached: 0}];
    const marks = kind === "gain"
      ? crossingsOf(phase, gain, (before, after) => nearestInversion((before + after) / 2))
        .map((crossing) => ({kind, label, frequency: crossing.frequency, level: 0, reached: crossing.value}))
      : crossingsOf(gain, phase, () => 0)
        .map((crossing) => ({kind, label, frequency: crossing.frequency, level: nearestInversion(crossing.value - value), reached: crossing.value}));
    const miss = (/** @type {Mark} */ mark) => Math.abs((kind === "gain" ? -mark.reached : mark.reached - mark.level) - value);
    return marks.sort((a, b) => miss(a) - miss(b)).slice(0, 1);
  });
}

/** @param {Plot} plot @param {Mark[]} marks */
function drawMarks(plot, marks) {
  // The highest frequency chooses its side first, which leaves the left to the one below it.
  plot.mark((context, graph) => [...marks].sort((a, b) => b.frequency - a.frequency).flatMap(({label, frequency, level, reached}) => {
    // dygraphs' toDomXCoord() takes no account of a logarithmic axis.
    const area = graph.getArea(), x = area.x + area.w * graph.toPercentXCoord(frequency), y = graph.toDomYCoord(level), end = graph.toDomYCoord(reached);
    context.fillStyle = PALETTE[1];
    context.fillRect(area.x, y, area.w, 0.5);
    context.fillRect(x - 0.25, area.y, 0.5, Math.min(y, end) - area.y);
    context.fillRect(x - 1.5, Math.min(y, end) - 3, 3, Math.abs(end - y) + 6);
    return x >= area.x && x <= area.x + area.w ? [{x, text: label, colour: "#a85a00"}] : [];
  }), marks.length > 0);
}

/* The colours of curves. */
/* exported colourAt, PALETTE, FAILING */
"use strict";

const PALETTE = ["#2f6fde", "#ee8a1c", "#1a9e6e", "#9557d6", "#7a4a1e", "#b0a800", "#56657a", "#d45a9e"];
const FAILING = "#cf2f2f";

/** CIELAB, in which distance is about the difference that the eye sees.
 * @param {string} colour as #rrggbb */
function labOf(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16) / 255)
    .map((value) => value > 0.04045 ? ((value + 0.055) / 1.055) ** 2.4 : value / 12.92);
  const [x, y, z] = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]
    .map((row) => row[0] * red + row[1] * green + row[2] * blue).map((share) => share > 0.008856 ? Math.cbrt(share) : 7.787 * share + 16 / 116);
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

/** Those that can be read as text on white, with their distances from the nearest that is in use. */
const SPARE_COLOURS = Array.from({length: 512}, (_, index) => `#${[6, 3, 0].map((shift) => (32 * (index >> shift & 7)).toString(16).padStart(2, "0")).join("")}`)
  .map((colour) => ({colour, lab: labOf(colour), distance: Infinity})).filter(({lab}) => lab[0] > 15 && lab[0] < 68 && Math.hypot(lab[1], lab[2]) < 85);
/** @type {string[]} */
const usedColours = [];

/** The colour of the nth curve. Past the palette's end each is the one that differs most from all before it.
 * @param {number} nth */
function colourAt(nth) {
  while (usedColours.length <= nth) {
    const colour = PALETTE[usedColours.length] || SPARE_COLOURS.reduce((best, each) => each.distance > best.distance ? each : best).colour;
    const own = labOf(colour);
    for (const spare of SPARE_COLOURS) spare.distance = Math.min(spare.distance, Math.hypot(...spare.lab.map((value, axis) => value - own[axis])));
    usedColours.push(colour);
  }
  return usedColours[nth];
}

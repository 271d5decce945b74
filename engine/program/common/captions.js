/* Names for the marks on a plot. They stand in a strip above it, where no curve can cross them. */
/* global addTo */
/* exported showCaptions */
"use strict";

/** @typedef {{x: number, text: string, colour: string}} Caption x is that of its mark, in pixels */

/** Each stands to the right of its mark, or else to the left. One that finds no room after those before it is left out.
 * @param {HTMLElement} strip @param {Caption[]} captions */
function showCaptions(strip, captions) {
  strip.replaceChildren();
  const elements = captions.map(({text}) => addTo(strip, "span", text)), widths = elements.map((element) => element.offsetWidth), room = strip.clientWidth;
  /** @type {number[][]} */
  const taken = [];
  captions.forEach(({x, colour}, nth) => {
    const width = widths[nth];
    const left = [x, x + 1 - width].find((from) => from >= 0 && from + width <= room && taken.every(([start, end]) => from > end + 4 || from + width < start - 4));
    if (left === undefined) {
      elements[nth].remove();
      return;
    }
    taken.push([left, left + width]);
    Object.assign(elements[nth].style, {left: `${left}px`, color: colour, [left === x ? "borderLeftColor" : "borderRightColor"]: colour});
  });
}

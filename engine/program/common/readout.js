/* The bar above a scope's plots, which says where the cursors and the pointer are. */
/* global addTo, withUnit */
/* exported Readout */
"use strict";

class Readout {
  /** @param {Element} parent @param {{name: string, unit: string}} axis @param {() => void} toggleSecond */
  constructor(parent, axis, toggleSecond) {
    this.axis = axis;
    const bar = addTo(parent, "div", "", "readout"), places = addTo(bar, "div", "", "places");
    this.lines = [addTo(places, "div"), addTo(places, "div")];
    this.button = Object.assign(addTo(bar, "button", "", "second"), {onclick: toggleSecond});
    this.caveat = addTo(bar, "div", "", "caveat");
  }

  /** @param {string} text which may be empty */
  warn(text) {
    if (this.caveat.textContent !== text) this.caveat.textContent = text;
  }

  /** The places at which the legends are read are in bold.
   * @param {number} cursor @param {number | null} second @param {number | null} pointer */
  show(cursor, second, pointer) {
    const {lines: [upper, lower], axis: {name, unit}} = this, followsPointer = pointer !== null && second === null;
    const text = (/** @type {number} */ x) => withUnit(x, unit, 5);
    this.lines.forEach((line) => line.replaceChildren());
    addTo(upper, "span", name, "faint");
    addTo(upper, followsPointer ? "span" : "b", `A ${text(cursor)}`);
    if (pointer !== null) addTo(upper, followsPointer ? "b" : "span", `pointer ${text(pointer)}`);
    this.button.textContent = second === null ? "Add cursor B" : "Remove B";
    if (second === null) {
      addTo(lower, "span", "Click to place A, and shift-click for a second cursor.", "faint");
      return;
    }
    const rate = unit === "s" && second !== cursor ? ` (${withUnit(1 / Math.abs(second - cursor), "Hz")})` : "";
    addTo(lower, "b", `B ${text(second)}`);
    addTo(lower, "b", `Δ ${text(second - cursor)}${rate}`);
  }
}

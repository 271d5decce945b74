/* The legend of a plot: each curve's name, and its values at the cursors. */
/* global addTo, colourAt, rangeText */
/* exported Legend */
"use strict";

class Legend {
  /** @param {Element} parent @param {Signal[]} signals @param {(curve: number, isShown: boolean) => void} show */
  constructor(parent, signals, show) {
    this.unit = signals[0].unit;
    this.element = addTo(parent, "div", "", "legend");
    this.values = signals.map(({name}, curve) => {
      const entry = Object.assign(addTo(this.element, "div"), {title: "Click to hide or show"});
      entry.onclick = () => show(curve, !entry.classList.toggle("off"));
      addTo(entry, "span", name, "name").style.color = colourAt(curve);
      return addTo(entry, "span", "", "values");
    });
  }

  /** Keeps the same curves in sight in both.
   * @param {Legend} other */
  scrollWith(other) {
    for (const [leader, follower] of [[this.element, other.element], [other.element, this.element]]) {
      leader.onscroll = () => { follower.scrollTop = leader.scrollTop; };
    }
  }

  /** @param {number} curve @param {Reading} a @param {Reading | null} b @param {number} finest the least range that the plot shows */
  show(curve, a, b, finest) {
    const text = (/** @type {Reading} */ reading) => rangeText(reading, this.unit, finest) || "–";
    const texts = b ? [`A ${text(a)}`, `B ${text(b)}`, `Δ ${text([b[0] - a[1], b[1] - a[0]])}`] : [text(a)];
    this.values[curve].replaceChildren();
    texts.forEach((each) => addTo(this.values[curve], "span", each));
  }
}

/* The legend of a plot: each curve's name, and its values at the cursors. */
/* global addTo, colourAt, rangeText */
/* exported Legend */
"use strict";

class Legend {
  /** @param {Element} parent @param {Signal[]} signals @param {(curve: number, isShown: boolean) => void} show */
  constructor(parent, signals, show) {
    this.unit = signals[0].unit;
    this.element = addTo(parent, "div", "", "legend");
    this.toggle = (/** @type {number} */ curve) => show(curve, !this.element.children[curve].classList.toggle("off"));
    /** @type {Legend[]} those that a click here acts on */
    this.linked = [this];
    this.values = signals.map(({name}, curve) => {
      const entry = Object.assign(addTo(this.element, "div"), {title: "Click to hide or show"});
      entry.onclick = () => this.linked.forEach((legend) => legend.toggle(curve));
      addTo(entry, "span", name, "name").style.color = colourAt(curve);
      return addTo(entry, "span", "", "values");
    });
  }

  /** Both then show, hide and scroll to the same curves.
   * @param {Legend} other */
  pairWith(other) {
    for (const [leader, follower] of [[this, other], [other, this]]) {
      leader.linked.push(follower);
      leader.element.onscroll = () => { follower.element.scrollTop = leader.element.scrollTop; };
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

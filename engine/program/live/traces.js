/* The rolling plots, and the gauges above the view. While time stands still the plots are left alone, to be zoomed and read. */
/* global byId, addTo, floatsOf, keepHeights, readBand, rangeText, TimeScope */
/* exported Traces */
"use strict";

const MOST_GAUGES = 6;
/** Milliseconds between two drawings of the plots, while they roll. */
const REDRAW = 100;

class Traces {
  /** @param {{plots: Signal[], slice: number, slices: number}} data */
  constructor({plots, slice, slices}) {
    this.signals = plots;
    this.slice = slice;
    this.slices = slices;
    this.scope = new TimeScope(byId("plots"), plots);
    this.gauges = plots.slice(0, MOST_GAUGES).map(({name}) => addTo(addTo(byId("gauges"), "div", name), "b", "–"));
    /** @type {number[][]} by signal, for the slices before `end` */
    this.bounds = plots.map(() => []);
    /** The greatest magnitude that each signal has had. */
    this.peaks = plots.map(() => 0);
    this.end = 0;
    this.restarts = 0;
    this.isStale = true;
    this.drawnAt = 0;
  }

  /** A signal that has come to rest keeps a little rounding error, which its plot would magnify to full height.
   * @param {Float32Array} values @param {number} signal */
  withoutRounding(values, signal) {
    this.peaks[signal] = values.reduce((peak, value) => Math.max(peak, Math.abs(value) || 0), this.peaks[signal]);
    return values.map((value) => Math.abs(value) < 1e-9 * this.peaks[signal] ? 0 : value);
  }

  /** @param {{first: number, end: number, restarts: number, bounds: string[]}} state */
  take({first, end, restarts, bounds}) {
    const follows = first === this.end && restarts === this.restarts;
    if (follows && first === end) return;
    this.bounds = this.bounds.map((old, index) => [...(follows ? old : []), ...this.withoutRounding(floatsOf(bounds[index]), index)].slice(-2 * this.slices));
    this.end = end;
    this.restarts = restarts;
    this.isStale = true;
  }

  /** @param {boolean} isRolling */
  draw(isRolling) {
    byId("plots").classList.toggle("rolling", isRolling);
    if (!this.isStale || (isRolling && performance.now() - this.drawnAt < REDRAW)) return;
    const {slice, slices, end} = this, latest = Math.max(end, slices) * slice;
    const bands = this.bounds.map((bounds) => ({start: (end - bounds.length / 2) * slice, slice, bounds}));
    this.scope.cursor = end * slice;
    this.scope.show(bands, [latest - slices * slice, latest]);
    this.gauges.forEach((gauge, index) => {
      gauge.textContent = rangeText(readBand(bands[index], end * slice), this.signals[index].unit) || "–";
    });
    keepHeights([byId("gauges")]);
    this.isStale = false;
    this.drawnAt = performance.now();
  }
}

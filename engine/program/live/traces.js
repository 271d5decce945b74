/* The rolling plots, and the gauges above the view. While time stands still the plots are left alone, to be zoomed and read. */
/* global byId, addTo, floatsOf, keepHeights, rangeText, TimeScope */
/* exported Traces */
"use strict";

const MOST_GAUGES = 6;
/** Milliseconds between two drawings of the plots, while they roll. */
const REDRAW = 100;
/** The program gives times to ten digits. */
const TIME_ROUNDING = 1e-9;

/** @typedef {{last: number | null, bounds: string}} Standstill a signal's last value, and its unfinished slice */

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
    /** @type {Standstill[] | undefined} by signal, while the run is paused or has ended */
    this.standstill = undefined;
    this.time = 0;
    this.end = 0;
    this.restarts = 0;
    /** Time has moved since the last drawing. */
    this.isStale = true;
    /** Time or a value has. */
    this.hasNews = true;
    this.drawnAt = 0;
  }

  /** A signal that has come to rest keeps a little rounding error, which its plot would magnify to full height.
   * @param {Float32Array} values @param {number} signal */
  withoutRounding(values, signal) {
    this.peaks[signal] = values.reduce((peak, value) => Math.max(peak, Math.abs(value) || 0), this.peaks[signal]);
    return values.map((value) => Math.abs(value) < 1e-9 * this.peaks[signal] ? 0 : value);
  }

  /** @param {{time: number, first: number, end: number, restarts: number, bounds: string[], standstill?: Standstill[]}} state */
  take({time, first, end, restarts, bounds, standstill}) {
    const follows = first === this.end && restarts === this.restarts;
    this.isStale = this.isStale || !follows || first !== end || time !== this.time || Boolean(standstill) !== Boolean(this.standstill);
    this.bounds = this.bounds.map((old, index) => [...(follows ? old : []), ...this.withoutRounding(floatsOf(bounds[index]), index)].slice(-2 * this.slices));
    this.hasNews = this.hasNews || this.isStale || JSON.stringify(standstill) !== JSON.stringify(this.standstill);
    this.time = time;
    this.end = end;
    this.restarts = restarts;
    this.standstill = standstill;
  }

  /** A run that stands still is shown up to its last instant, and one that rolls up to its last whole slice.
   * @param {number} signal @returns {Band} */
  bandOf(signal) {
    const {slice, end, time, standstill} = this, bounds = this.bounds[signal], start = (end - bounds.length / 2) * slice;
    if (!standstill) return {start, slice, bounds};
    const {last: value, bounds: unfinished} = standstill[signal], rest = time / slice - end > TIME_ROUNDING * end ? floatsOf(unfinished) : new Float32Array();
    return {start, slice, bounds: [...bounds, ...this.withoutRounding(rest, signal)],
      last: {time, value: this.withoutRounding(Float32Array.of(value === null ? NaN : value), signal)[0]}};
  }

  /** @param {boolean} isRolling */
  draw(isRolling) {
    byId("plots").classList.toggle("rolling", isRolling);
    if (!this.hasNews || (isRolling && performance.now() - this.drawnAt < REDRAW)) return;
    const {scope, slice, slices} = this, now = this.standstill ? this.time : this.end * slice, latest = Math.max(now, slices * slice);
    // A control may change a value while time stands still. That must not undo a zoom.
    scope.bands = this.signals.map((_, signal) => this.bandOf(signal));
    if (this.isStale) {
      scope.cursor = now;
      scope.show(scope.bands, [latest - slices * slice, latest]);
    } else {
      scope.refresh();
    }
    this.gauges.forEach((gauge, signal) => {
      gauge.textContent = rangeText(scope.read(signal, now), this.signals[signal].unit) || "–";
    });
    keepHeights([byId("gauges")]);
    this.isStale = this.hasNews = false;
    this.drawnAt = performance.now();
  }
}

/* A scope for a transient: a plot for each group of signals, or else for each unit, with the events marked. */
/* global Scope, drawBand, readBand, markEvents, withUnit */
/* exported TimeScope */
"use strict";

/** Pixels. A wider slice shows as a shape of its own, which the signal does not have. */
const WIDEST_SLICE = 3;

class TimeScope extends Scope {
  /** @param {Element} parent @param {Signal[]} signals */
  constructor(parent, signals) {
    super(parent, {name: "time", unit: "s"});
    /** @type {Happening[]} */
    this.events = [];
    /** @type {Band[]} by signal */
    this.bands = signals.map(() => ({start: 0, slice: 1, bounds: []}));
    /** By signal: the radius of the closing that it was last drawn with. */
    this.radii = signals.map(() => 0);
    /** @type {Map<string, number[]>} */
    const groups = new Map();
    signals.forEach(({group, unit, name}, index) => {
      const key = group || unit || name;
      groups.set(key, [...(groups.get(key) || []), index]);
    });
    this.groups = [...groups.values()];
    this.groups.forEach((group, nth) => {
      const plotter = (/** @type {any} */ drawing) => { this.radii[group[drawing.dygraph.indexFromSetName(drawing.setName) - 1]] = drawBand(drawing); };
      const plot = this.add(group.map((index) => signals[index]), [[0, ...group.map(() => [0, 0, 0])]],
        (curve, time) => this.read(group[curve], time), {customBars: true, plotter});
      plot.mark((context, graph) => markEvents(this.events, context, graph), nth === 0);
    });
    this.element.hidden = signals.length === 0;
  }

  /** The times at the ends of the view, and the time that one pixel spans. */
  view() {
    const {graph} = this.plots[0].plot, [from, to] = graph.xAxisRange();
    return {from, to, pixel: (to - from) / Math.max(graph.getArea().w, 1)};
  }

  /** @param {number} signal @param {number} time */
  read(signal, time) {
    return readBand(this.bands[signal], time, this.view().pixel, this.radii[signal]);
  }

  caveat() {
    if (this.bands.every(({bounds}) => bounds.length === 0)) return "";
    const {from, to, pixel} = this.view(), slice = Math.max(...this.bands.map((band) => band.slice));
    if (!(pixel > 0 && slice > WIDEST_SLICE * pixel)) return "";
    const digits = Math.max(3, Math.min(Math.ceil(Math.log10(Math.abs(to) / (to - from))) + 2, 12));
    return `This view is finer than the stored slices of ${withUnit(slice, "s", 3)}, which keep only their least and greatest values. ` +
      `To see more, make a report whose .tran has the start time ${withUnit(Math.max(from, 0), "s", digits)} and the stop time ${withUnit(to, "s", digits)}.`;
  }

  /** A row for the middle of each slice. Runs of different lengths have different slices, and gaps at the others'.
   * @param {Band[]} bands */
  static rowsOf(bands) {
    /** @type {Map<number, any[]>} */
    const rows = new Map();
    bands.forEach(({start, slice, bounds}, curve) => {
      for (let index = 0; 2 * index < bounds.length; index++) {
        const time = start + (index + 0.5) * slice, low = bounds[2 * index], high = bounds[2 * index + 1];
        const row = rows.get(time) || [time, ...bands.map(() => [null, null, null])];
        row[curve + 1] = [low, (low + high) / 2, high];
        rows.set(time, row);
      }
    });
    return [...rows.values()].sort((a, b) => a[0] - b[0]);
  }

  /** Replaces the curves, and undoes any zoom.
   * @param {Band[]} bands by signal @param {number[]} whole the first and the last time */
  show(bands, whole) {
    this.bands = bands;
    this.whole = whole;
    this.redraw((graph, nth) => {
      const file = TimeScope.rowsOf(this.groups[nth].map((index) => bands[index]));
      if (file.length > 0) graph.updateOptions({file, dateWindow: whole, valueRange: null});
    });
  }
}

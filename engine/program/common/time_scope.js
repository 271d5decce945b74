/* A scope for a transient: a plot for each group of signals, or else for each unit, with the events marked. */
/* global Scope, drawBand, readBand, markEvents */
/* exported TimeScope */
"use strict";

class TimeScope extends Scope {
  /** @param {Element} parent @param {Signal[]} signals */
  constructor(parent, signals) {
    super(parent, {name: "time", unit: "s"});
    /** @type {Happening[]} */
    this.events = [];
    /** @type {Band[]} by signal */
    this.bands = signals.map(() => ({start: 0, slice: 1, bounds: []}));
    /** @type {Map<string, number[]>} */
    const groups = new Map();
    signals.forEach(({group, unit, name}, index) => {
      const key = group || unit || name;
      groups.set(key, [...(groups.get(key) || []), index]);
    });
    this.groups = [...groups.values()];
    this.groups.forEach((group, nth) => {
      const plot = this.add(group.map((index) => signals[index]), [[0, ...group.map(() => [0, 0, 0])]],
        (curve, time) => readBand(this.bands[group[curve]], time), {customBars: true, plotter: drawBand});
      plot.mark((context, graph) => markEvents(this.events, context, graph), nth === 0);
    });
    this.element.hidden = signals.length === 0;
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

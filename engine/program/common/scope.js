/* Plots on one axis, which zoom together and share two cursors. Every value in their legends is read at one place. */
/* global addTo, keepHeights, Plot, Readout */
/* exported Scope */
"use strict";

/** Pixels that the pointer may move between press and release, for a click and not a drag. */
const CLICK_SLACK = 3;

class Scope {
  /** @param {Element} parent @param {{name: string, unit: string, isLogarithmic?: boolean}} axis */
  constructor(parent, axis) {
    this.axis = axis;
    this.element = addTo(parent, "div", "", "scope");
    this.readout = new Readout(this.element, axis, () =>
      this.moveSecond(this.second === null ? this.plots[0].plot.graph.toDataXCoord(this.element.clientWidth / 2) : null));
    /** @type {{plot: Plot, lines: HTMLElement[]}[]} */
    this.plots = [];
    this.cursor = 0;
    /** @type {number | null} */
    this.second = null;
    /** @type {number | null} */
    this.pointer = null;
    /** @type {HTMLElement | null} the plot under the pointer */
    this.pointedAt = null;
    /** @type {number[] | null} what is shown when not zoomed */
    this.whole = null;
    this.isRedrawing = false;
    /** @type {(x: number) => void} hears of each move of the first cursor */
    this.onMove = () => {};
    addEventListener("resize", () => this.plots.forEach(({plot}) => plot.legend.element.style.removeProperty("min-height")));
  }

  /** @param {Signal[]} signals @param {any[]} rows @param {(curve: number, x: number) => Reading} read @param {any} options */
  add(signals, rows, read, options) {
    const plot = new Plot(this.element, signals, this.axis, rows, read, {dateWindow: this.whole, ...options});
    const lines = [["A", "cursor"], ["B", "cursor second"], ["", "cursor pointer"]].map(([text, kind]) => {
      const line = addTo(plot.frame, "div", "", kind);
      addTo(line, "span", text);
      return line;
    });
    this.plots.push({plot, lines});
    plot.graph.updateOptions({drawCallback: () => this.zoomLike(plot.graph)}, true);
    this.listen(plot);
    return plot;
  }

  /** @param {Plot} plot */
  listen(plot) {
    let pressedAt = [0, 0];
    plot.frame.onpointerdown = (event) => { pressedAt = [event.clientX, event.clientY]; };
    plot.frame.onpointerup = (event) => {
      const x = plot.abscissaOf(event);
      if (x === null || Math.hypot(event.clientX - pressedAt[0], event.clientY - pressedAt[1]) > CLICK_SLACK) return;
      if (event.shiftKey) this.moveSecond(x);
      else this.moveCursor(x);
    };
    plot.frame.onpointermove = plot.frame.onpointerleave = (event) => {
      this.pointedAt = event.type === "pointermove" ? plot.frame : null;
      this.pointer = event.type === "pointermove" ? plot.abscissaOf(event) : null;
      this.refresh();
    };
  }

  /** Changes the graphs without their telling each other.
   * @param {(graph: any, nth: number) => void} change */
  redraw(change) {
    this.isRedrawing = true;
    this.plots.forEach(({plot}, nth) => change(plot.graph, nth));
    this.isRedrawing = false;
    this.refresh();
  }

  /** @param {any} leader */
  zoomLike(leader) {
    if (this.isRedrawing) return;
    const dateWindow = leader.isZoomed("x") ? leader.xAxisRange() : this.whole;
    this.redraw((graph) => String(graph.xAxisRange()) === String(dateWindow) || graph.updateOptions({dateWindow}));
  }

  /** @param {number} x */
  moveCursor(x) {
    this.cursor = x;
    this.pointer = null;
    this.refresh();
    this.onMove(x);
  }

  /** Also pans, if a zoom has put that place out of view.
   * @param {number} x */
  goTo(x) {
    const graph = this.plots.length > 0 && this.plots[0].plot.graph, [from, to] = graph ? graph.xAxisRange() : [x, x];
    if (x < from || x > to) graph.updateOptions({dateWindow: [x - (to - from) / 2, x + (to - from) / 2]});
    this.moveCursor(x);
  }

  /** @param {number | null} x */
  moveSecond(x) {
    if (x === null) this.plots.forEach(({plot}) => plot.legend.element.style.removeProperty("min-height"));
    this.second = x;
    this.refresh();
  }

  /** What the reader must know about the present view, or nothing. */
  caveat() {
    return "";
  }

  /** With one cursor the values follow the pointer while it is over a plot. That plot stays put, even if the legends above it grow. */
  refresh() {
    const {cursor, second, pointer, pointedAt} = this, top = pointedAt ? pointedAt.getBoundingClientRect().top : 0;
    this.readout.show(cursor, second, pointer);
    this.readout.warn(this.caveat());
    this.element.classList.toggle("two", second !== null);
    for (const {plot, lines} of this.plots) {
      plot.showValues(pointer !== null && second === null ? pointer : cursor, second);
      [cursor, second, pointer].forEach((x, nth) => plot.placeLine(lines[nth], x));
    }
    keepHeights(this.plots.map(({plot}) => plot.legend.element));
    const shift = pointedAt ? pointedAt.getBoundingClientRect().top - top : 0;
    if (shift === 0) return;
    document.body.style.minHeight = `${scrollY + shift + innerHeight}px`;
    scrollBy(0, shift);
  }
}

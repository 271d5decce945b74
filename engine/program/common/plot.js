/* One plot and its legend, on dygraphs. dygraphs never sees a name, since it would write that as markup. */
/* global Dygraph, addTo, withUnit, colourAt, Legend, showCaptions */
/* exported Plot */
"use strict";

/** @typedef {{name: string, unit: string, group?: string}} Signal */
/** The least and the greatest value that a curve has at one place.
 * @typedef {[number, number]} Reading */

class Plot {
  /** @param {Element} parent @param {Signal[]} signals which share a unit
   * @param {{unit: string, isLogarithmic?: boolean}} axis @param {any[]} rows
   * @param {(curve: number, x: number) => Reading} read @param {any} options of dygraphs */
  constructor(parent, signals, axis, rows, read, options) {
    this.unit = signals[0].unit;
    this.read = read;
    this.legend = new Legend(parent, signals, (curve, isShown) => this.graph.setVisibility(curve, isShown));
    this.captions = addTo(parent, "div", "", "captions");
    this.captions.hidden = true;
    const labelsIn = (/** @type {string} */ unit) => (/** @type {number} */ value) => withUnit(value, unit.replace(/[<&]/g, ""), 7);
    this.frame = addTo(parent, "div", "", "plot");
    this.graph = new Dygraph(addTo(this.frame, "div", "", "graph"), rows, {
      labels: ["x", ...signals.map((_, index) => `s${index}`)],
      colors: signals.map((_, index) => colourAt(index)),
      legend: "never", strokeWidth: 1.5, highlightCircleSize: 0, yRangePad: 6, rightGap: 28,
      gridLineColor: "#e2e6ec", axisLineColor: "#c5ccd6",
      axes: {
        x: {axisLabelFormatter: labelsIn(axis.unit), pixelsPerLabel: 90, axisLabelWidth: 52, logscale: Boolean(axis.isLogarithmic)},
        y: {axisLabelFormatter: labelsIn(this.unit), pixelsPerLabel: 26, axisLabelWidth: 76},
      },
      ...options,
    });
  }

  /** What is only rounding error, against the plot's scale, reads as zero.
   * @param {number} curve @param {number} x @returns {Reading} */
  readingAt(curve, x) {
    const faintest = 1e-9 * Math.max(...this.graph.yAxisRange().map(Math.abs));
    const [low, high] = this.read(curve, x).map((value) => Math.abs(value) < faintest ? 0 : value);
    return [low, high];
  }

  /** Shows each curve's value at one place; or at two, with the difference.
   * @param {number} first @param {number | null} second */
  showValues(first, second) {
    const [bottom, top] = this.graph.yAxisRange(), pixel = (top - bottom) / this.graph.getArea().h;
    this.legend.values.forEach((_, curve) =>
      this.legend.show(curve, this.readingAt(curve, first), second === null ? null : this.readingAt(curve, second), pixel));
  }

  /** Has marks drawn under the curves, at each redrawing.
   * @param {(context: CanvasRenderingContext2D, graph: any) => Caption[]} draw @param {boolean} withCaptions */
  mark(draw, withCaptions) {
    this.captions.hidden = !withCaptions;
    this.graph.updateOptions({underlayCallback: (/** @type {CanvasRenderingContext2D} */ context) => {
      const captions = draw(context, this.graph);
      if (withCaptions) showCaptions(this.captions, captions);
    }});
  }

  /** The abscissa under the pointer, or null outside the curves.
   * @param {MouseEvent} event @returns {number | null} */
  abscissaOf(event) {
    const x = event.clientX - this.frame.getBoundingClientRect().left, area = this.graph.getArea();
    return x >= area.x && x <= area.x + area.w ? this.graph.toDataXCoord(x) : null;
  }

  /** Moves a vertical line to an abscissa, or hides it.
   * @param {HTMLElement} line @param {number | null} x */
  placeLine(line, x) {
    // dygraphs' toDomXCoord() takes no account of a logarithmic axis.
    const area = this.graph.getArea(), share = x === null ? NaN : this.graph.toPercentXCoord(x);
    line.hidden = !(share > -1e-3 && share < 1 + 1e-3);
    line.style.left = `${area.x + share * area.w}px`;
  }
}

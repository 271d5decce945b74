/* Bode plots for an .ac, and curves for a .dc. The plots of one analysis are one scope. */
/* global byId, floatsOf, withUnit, Scope, marksOf, drawMarks */
/* exported showCurves */
"use strict";

/** @typedef {{analysis: string, nested: boolean, columns: (Signal & {complex: boolean})[], rows: string}} Sweep */
/** Its points are an abscissa and a value, or for a phasor the real and the imaginary part. They rise in the abscissa.
 * @typedef {{signal: string, label: string, unit: string, complex: boolean, points: number[][]}} Curve */

/** A curve for each signal, and in a nested .dc for each value of the outer sweep.
 * @param {Sweep} sweep @param {string} runLabel @returns {Curve[]} */
function curvesOf({analysis, nested, columns, rows}, runLabel) {
  const values = floatsOf(rows), places = [0];
  columns.forEach(({complex}) => places.push(places[places.length - 1] + (complex ? 2 : 1)));
  const width = places[columns.length];
  const table = Array.from({length: values.length / width}, (_, row) => values.subarray(row * width, (row + 1) * width))
    .filter((row) => analysis !== "ac" || row[0] > 0);
  const outers = [...new Set(table.map((row) => nested ? row[1] : 0))];
  return columns.flatMap(({name, unit, complex}, index) => index < (nested ? 2 : 1) ? [] : outers.map((outer) => ({
    signal: name, unit, complex,
    label: [nested ? `${columns[1].name} = ${withUnit(outer, columns[1].unit)}` : "", runLabel].filter(Boolean).join(", "),
    points: table.filter((row) => !nested || row[1] === outer)
      .map((row) => [row[0], ...row.subarray(places[index], places[index + 1])]).sort((a, b) => a[0] - b[0]),
  })));
}

/** @param {Curve} phasor @returns {Curve} */
function gainOf(phasor) {
  return {...phasor, unit: "dB", points: phasor.points.map(([x, real, imaginary]) => [x, 20 * Math.log10(Math.hypot(real, imaginary) || NaN)])};
}

/** Unwrapped, from the first point on.
 * @param {Curve} phasor @returns {Curve} */
function phaseOf(phasor) {
  let before = 0;
  return {...phasor, unit: "deg", points: phasor.points.map(([x, real, imaginary]) => {
    const degrees = Math.atan2(imaginary, real) * 180 / Math.PI;
    before = degrees + 360 * Math.round((before - degrees) / 360 || 0);
    return [x, before];
  })};
}

/** On the straight line that the plot shows between two points.
 * @param {number[][]} points @param {number} x @param {(x: number) => number} scale @returns {Reading} */
function readCurve(points, x, scale) {
  const after = points.findIndex(([own]) => own >= x - 1e-6 * Math.abs(x));
  if (after < 0 || (after === 0 && points[0][0] > x + 1e-6 * Math.abs(x))) return [NaN, NaN];
  const [from, first] = points[Math.max(after - 1, 0)], [to, second] = points[after];
  const value = to > from ? first + (second - first) * (scale(x) - scale(from)) / (scale(to) - scale(from)) : second;
  return [value, value];
}

/** @param {Scope} scope @param {Curve[]} curves */
function plotCurves(scope, curves) {
  /** @type {Map<number, (number | null)[]>} */
  const rows = new Map();
  curves.forEach(({points}, curve) => points.forEach(([x, value]) => {
    const row = rows.get(x) || [x, ...curves.map(() => null)];
    row[curve + 1] = value;
    rows.set(x, row);
  }));
  const signals = curves.map(({signal, label, unit}) => ({name: label ? `${signal}, ${label}` : signal, unit}));
  const scale = scope.axis.isLogarithmic ? Math.log : Number;
  return scope.add(signals, [...rows.values()].sort((a, b) => Number(a[0]) - Number(b[0])),
    (curve, x) => readCurve(curves[curve].points, x, scale), {connectSeparatedPoints: true, drawPoints: rows.size === 1, pointSize: 3});
}

/** @param {{sweep: Sweep, label: string}[]} runs one analysis, as each run made it @param {Margin[]} margins to mark */
function showCurves(runs, margins) {
  const curves = runs.flatMap(({sweep, label}) => curvesOf(sweep, label));
  if (curves.length === 0) return;
  const scope = new Scope(byId("plots"), {...runs[0].sweep.columns[0], isLogarithmic: runs[0].sweep.analysis === "ac"});
  const marginsOf = (/** @type {Curve} */ curve) => margins.filter(({loop}) => loop === curve.signal);
  // A loop gain has plots of its own, and so has a family of curves. Other signals share those of their unit.
  const groupOf = (/** @type {Curve} */ curve) => curve.label || marginsOf(curve).length > 0 ? curve.signal : `${curve.unit} ${curve.complex}`;
  curves.sort((a, b) => marginsOf(b).length - marginsOf(a).length);
  for (const group of new Set(curves.map(groupOf))) {
    const members = curves.filter((curve) => groupOf(curve) === group);
    if (!members[0].complex) {
      plotCurves(scope, members);
      continue;
    }
    const gains = members.map(gainOf), phases = members.map(phaseOf), marks = marksOf(marginsOf(members[0]), gains[0].points, phases[0].points);
    const gain = plotCurves(scope, gains), phase = plotCurves(scope, phases);
    drawMarks(gain, marks.filter(({kind}) => kind !== "phase"));
    drawMarks(phase, marks.filter(({kind}) => kind === "phase"));
    gain.legend.pairWith(phase.legend);
  }
  scope.moveCursor(curves[0].points[0][0]);
}

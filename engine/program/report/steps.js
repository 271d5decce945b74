/* The report of a stepped netlist: a row for each run, and a plot for each signal with a curve for each run. */
/* global byId, addTo, addRow, floatsOf, showFailures, showVerdict, showOmitted, measuredText, needsText, variedText, showCurves, TimeScope */
/* exported showSteps */
"use strict";

/** @param {any} run */
function stepLabel(run) {
  return Object.keys(run.varied || {}).map((name) => `${name} = ${variedText(run, name)}`).join(", ");
}

/** @param {any[]} runs */
function showStepTable(runs) {
  const names = [...new Set(runs.flatMap((run) => Object.keys(run.measurements)))];
  addRow(byId("measurements"), [["run", "name faint"], ["", ""], ...names.map((name) => [name, "number faint"])]);
  runs.forEach((run, index) => {
    const fails = (/** @type {string} */ name) => run.expectations.some((/** @type {Expectation} */ each) => each.name === name && !each.passed);
    const row = addRow(byId("measurements"), [[String(index + 1), "name"], [stepLabel(run), "step"],
      ...names.map((name) => [measuredText(run, name), fails(name) ? "number bad" : "number"])]);
    names.forEach((name, nth) => fails(name) && addTo(row.children[nth + 2], "div", needsText(run, name), "needs"));
  });
  byId("results").hidden = false;
}

/** @param {any[]} runs that have a transient */
function showStepTransients(runs) {
  const curves = runs.flatMap((run) => run.transient.plots.map((/** @type {any} */ {name, unit, group, bounds}) => ({
    name: `${name}, ${stepLabel(run)}`, unit, group: group || name, start: run.transient.start, slice: run.transient.slice, bounds: floatsOf(bounds),
  })));
  const scope = new TimeScope(byId("plots"), curves), stops = runs.map(({transient}) => transient.stop);
  scope.show(curves, [Math.min(...runs.map(({transient}) => transient.start)), Math.max(...stops)]);
  scope.moveCursor(Math.min(...stops));
}

/** @param {{status: number, steps: any[], step_count: number}} data */
function showSteps({status, steps, step_count: count}) {
  const plotted = steps.filter((run) => run.sweeps);
  showVerdict(status, steps);
  showStepTable(steps);
  showFailures(steps.flatMap((run, index) => run.events.map((/** @type {Happening} */ event) => ({...event, part: `run ${index + 1}: ${event.part}`}))));
  showOmitted([
    ...plotted.length < count ? [`Of ${count} runs, the first ${plotted.length} are plotted and ${steps.length} listed. \`gyrator sweep\` sums up all.`] : [],
    "For the mechanism, the energy and the events of one run, add `--run N`.",
    ...plotted.flatMap((run) => run.omitted),
  ]);
  if (plotted.some((run) => run.transient)) showStepTransients(plotted.filter((run) => run.transient));
  for (let nth = 0; plotted.some((run) => run.sweeps[nth]); nth++) {
    showCurves(plotted.filter((run) => run.sweeps[nth]).map((run) => ({sweep: run.sweeps[nth], label: stepLabel(run)})), []);
  }
}

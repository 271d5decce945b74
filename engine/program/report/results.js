/* The verdict, and the table of measurements. */
/* global byId, addRow, withUnit, limitsText, showText */
/* exported showVerdict, showMeasurements, measuredText, needsText, variedText */
"use strict";

/** @typedef {{name: string, wanted: string, passed: boolean}} Expectation */

/** @param {number} status @param {any[]} runs */
function showVerdict(status, runs) {
  /** @type {Expectation[]} */
  const expectations = runs.flatMap((run) => run.expectations);
  const failed = expectations.filter(({passed}) => !passed).length, stopped = runs.find((run) => run.status >= 2);
  let verdict = expectations.length > 0 ? `All ${expectations.length} passed` : "Done";
  if (status >= 2) verdict = "Stopped early";
  else if (failed > 0) verdict = `${failed} of ${expectations.length} failed`;
  else if (status === 1) verdict = "Failed";
  byId("verdict").textContent = verdict;
  // Green is for a run that was put to a test.
  if (status > 0 || expectations.length > 0) byId("verdict").classList.add(status > 0 ? "bad" : "good");
  showText("notice", stopped || (status === 1 && failed === 0) ? (stopped || runs[runs.length - 1]).error : "");
}

/** @param {any} run @param {string} name */
function measuredText(run, name) {
  return Number.isFinite(run.measurements[name]) ? withUnit(run.measurements[name], run.units[name], 6) : "not measured";
}

/** Empty for a measurement with no .expect line.
 * @param {any} run @param {string} name */
function needsText(run, name) {
  return run.limits[name] ? `must be ${limitsText(run.limits[name], run.units[name])}` : "";
}

/** @param {any} run @param {string} name of a stepped or a random value */
function variedText(run, name) {
  return withUnit(run.varied[name] === null ? NaN : run.varied[name], run.varied_units[name], 6);
}

/** Those that fail come first.
 * @param {any} run */
function showMeasurements(run) {
  const expectationsOf = (/** @type {string} */ name) => /** @type {Expectation[]} */ (run.expectations).filter((each) => each.name === name);
  const passes = (/** @type {string} */ name) => expectationsOf(name).every(({passed}) => passed);
  for (const name of Object.keys(run.measurements).sort((a, b) => Number(passes(a)) - Number(passes(b)))) {
    const wanted = needsText(run, name);
    addRow(byId("measurements"), [[name, "name"], [measuredText(run, name), "number"], [wanted, "faint"],
      [wanted && (passes(name) ? "pass" : "fail"), passes(name) ? "name good" : "name bad"]]);
  }
  for (const name of Object.keys(run.varied || {})) {
    addRow(byId("measurements"), [[name, "name"], [variedText(run, name), "number"], ["in this run", "faint"], ["", ""]]);
  }
  byId("results").hidden = byId("measurements").children.length === 0;
}

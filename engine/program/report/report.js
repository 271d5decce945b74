/* Puts the report together. */
/* global pageData, byId, addRow, floatsOf, showEvents, showFailures, TimeScope */
/* global showVerdict, showMeasurements, showOmitted, showEnergy, addPlayer, showCurves, showSteps */
"use strict";

/** @param {any} run */
function showTransient({transient, events, event_count: eventCount}) {
  const {start, stop, slice, plots} = transient, scope = new TimeScope(byId("plots"), plots);
  const choose = (/** @type {Happening} */ {time}) => scope.goTo(time);
  scope.events = events;
  showEnergy(transient.energy);
  showFailures(events, choose);
  showEvents(events, choose);
  if (eventCount > events.length) addRow(byId("events"), [["", ""], ["", ""], ["", ""], [`and ${eventCount - events.length} more`, "faint"]]);
  if (transient.frames.length > 0) addPlayer(transient, scope, events);
  scope.show(plots.map((/** @type {any} */ {bounds}) => ({start, slice, bounds: floatsOf(bounds)})), [start, stop]);
  scope.moveCursor(stop);
}

/** @param {any} run */
function showRun(run) {
  showVerdict(run.status, [run]);
  showMeasurements(run);
  showFailures(run.events);
  showOmitted(run.omitted);
  if (run.transient) showTransient(run);
  const margins = run.margins.map((/** @type {Margin} */ margin) => ({...margin, value: run.measurements[margin.name]}));
  for (const sweep of run.sweeps) {
    // Measurements are of the first .ac.
    showCurves([{sweep, label: ""}], sweep.analysis === "ac" ? margins.splice(0) : []);
  }
}

{
  const data = pageData();
  if (data.steps) showSteps(data);
  else showRun(data);
  // The columns have their widths only now that they are filled.
  dispatchEvent(new Event("resize"));
}

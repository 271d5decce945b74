/* The report of a sweep. */
/* global pageData, byId, addTo, addRow, withUnit, withPageUnits, limitsText, PALETTE, addHistogram, addScatter */
"use strict";

/** The badge is green once the runs show that the yield is at least this. */
const GOOD_YIELD = 0.95;

/** @param {number} share */
function percent(share) {
  return withUnit(100 * share, "", share > 0.999 ? 5 : 3);
}

/** @param {{runs: number, passed: number, failed: number, seed: number, judged: boolean, interval?: number[]}} sweep */
function showYield({runs, passed, failed, seed, judged, interval}) {
  byId("counts").textContent = `${runs} runs${interval ? ` with seed ${seed}` : ""}: ${passed} passed, ${failed} failed an .expect, ${runs - passed - failed} did not finish`;
  if (!judged) {
    byId("verdict").textContent = `${passed} of ${runs} finished`;
    byId("meaning").textContent = "There is no yield, since the netlist has no .expect line.";
  } else if (interval) {
    byId("verdict").textContent = `Yield ${percent(interval[0])} to ${percent(interval[1])} %`;
    byId("meaning").textContent = `${percent(passed / runs)} % of these runs passed. They are a sample, so the yield is given as an interval, with 95 % confidence.`;
  } else {
    byId("verdict").textContent = `${passed} of ${runs} steps passed`;
  }
  if (passed < runs) byId("verdict").classList.add("bad");
  else if (judged && (!interval || interval[0] >= GOOD_YIELD)) byId("verdict").classList.add("good");
}

/** Two digits, but no share is rounded up to the whole.
 * @param {number} share */
function shareText(share) {
  return withUnit(100 * share, "", share > 0.995 ? 4 : 2);
}

/** @param {Element} table @param {string[]} texts its name, its correlation and its interval @param {number} share @param {string} colour */
function addShare(table, [name, correlation, interval], share, colour) {
  const row = addRow(table, [[name, "name"], [correlation, "name faint"], [`${shareText(share)} % of the variance`, "number"], [interval, "name faint"]]);
  Object.assign(addTo(addTo(row, "td", "", "wide"), "div", "", "meter").style, {width: `${100 * share}%`, background: colour});
}

/** What the measurement does as the value grows.
 * @param {Cause} cause */
function courseText({peak, trough, correlation}) {
  if (peak && trough) return "goes up and down";
  if (peak || trough) return peak ? "rises and then falls" : "falls and then rises";
  return correlation > 0 ? "rises" : "falls";
}

/** @param {Element} table @param {Cause[]} causes */
function addCauses(table, causes) {
  const within = (/** @type {number[] | undefined} */ interval, /** @type {(end: number) => string} */ text) => interval ? `(${interval.map(text).join(" to ")})` : "";
  for (const cause of causes) {
    const {name, share, correlation, share_interval: shares, correlation_interval: correlations} = cause, turns = cause.peak || cause.trough;
    addShare(table, [`${courseText(cause)} with ${name}`,
      turns ? "not monotonic" : `correlation ${correlation.toFixed(2)} ${within(correlations, (end) => end.toFixed(2))}`, within(shares, shareText)],
    share, PALETTE[turns ? 3 : correlation > 0 ? 2 : 1]);
  }
  const rest = causes.reduce((left, {share}) => left - share, 1);
  if (causes.length > 0 && rest >= 0.005) addShare(table, ["the rest", "other values, and values acting together", ""], rest, PALETTE[6]);
}

/** @param {Spread} spread @param {number} runs */
function addSpread(spread, runs) {
  const section = addTo(byId("spreads"), "section"), shown = (/** @type {number} */ value) => withUnit(value, spread.unit, 5);
  const deviation = withUnit(spread.deviation, spread.unit.replace("degC", "K"), 3);
  addTo(addTo(section, "h2", spread.name), "small", spread.count === 0 ? "never measured"
    : `mean ${shown(spread.mean)}, deviation ${deviation}, from ${shown(spread.least)} (run ${spread.least_in}) to ${shown(spread.most)} (run ${spread.most_in})`);
  if (spread.count > 0 && spread.count < runs) {
    addTo(addTo(section, "div", "", "omitted"), "p", `These figures are only of the ${spread.count} runs in which it could be measured.` +
      (spread.points.length > 0 ? ` The others are marked × along the axis of ${spread.causes[0].name}.` : ""));
  }
  const pair = addTo(section, "div", "", "pair"), table = addTo(section, "table");
  if (spread.count > 0) addHistogram(pair, spread);
  if (spread.points.length > 0) addScatter(pair, spread);
  else if (spread.least < spread.most) addTo(pair, "p", "These runs cannot show what it follows. Make more, with --runs.", "faint");
  addCauses(table, spread.causes);
}

/** A run that was judged shows its measurements beside their limits, and any other the reason that it gave.
 * @param {{run: number, margin: number | null, reason: string, values: {name: string, unit: string, value: number | null}[], has_more: boolean,
 *          judged: {spread: number, value: number | null}[], command: string}} worst @param {Spread[]} spreads */
function addWorst({run, margin, reason, values, has_more: hasMore, judged, command}, spreads) {
  const outcomes = judged.map(({spread, value}) => {
    const {name, unit, limits} = spreads[spread];
    return `${name} ${value === null ? "was not measured" : `is ${withUnit(value, unit, 6)}`}, and must be ${limitsText(limits, unit)}`;
  });
  const outcome = reason ? outcomes.join("; ") || withPageUnits(reason) : ["passed", outcomes.join("; ")].filter(Boolean).join(": ");
  const row = addRow(byId("worst"), [[`run ${run}`, "name"], [margin === null ? "" : `margin ${withUnit(margin, "", 3)}`, "name"], [outcome, ""]]);
  const settings = values.flatMap(({name, unit, value}) => value === null ? [] : `${name} = ${withUnit(value, unit, 5)}`);
  addTo(row.children[2], "div", [...settings, ...hasMore ? ["and more in results.csv"] : []].join(", "), "faint");
  addTo(row.children[2], "code", command);
}

{
  const sweep = pageData();
  showYield(sweep);
  for (const spread of sweep.spreads) addSpread(spread, sweep.runs);
  for (const worst of sweep.worst) addWorst(worst, sweep.spreads);
  byId("trouble").hidden = sweep.worst.length === 0;
}

/* The events of a run: as a table, as marks on a plot, and what broke in the page's header. */
/* global byId, addTo, addRow, withUnit, withPageUnits, FAILING */
/* exported showEvents, showFailures, markEvents, eventText */
"use strict";

/** @typedef {{time: number, part: string, kind: string, detail: string}} Happening */

/** @param {Happening[]} events @param {(event: Happening) => void} [choose] */
function showEvents(events, choose) {
  byId("happenings").hidden = events.length === 0;
  byId("events").replaceChildren();
  for (const event of events) {
    const row = addRow(byId("events"), [[withUnit(event.time, "s", 5), "number"], [event.part, "name"],
      [event.kind, event.kind === "fail" ? "name bad" : "name"], [withPageUnits(event.detail), "faint"]]);
    if (choose) {
      row.className = "link";
      row.onclick = () => choose(event);
    }
  }
}

/** Names the first part to fail, and counts the rest.
 * @param {Happening[]} events @param {(event: Happening) => void} [choose] */
function showFailures(events, choose) {
  const [first, ...others] = events.filter(({kind}) => kind === "fail");
  byId("broken").hidden = !first;
  if (!first) return;
  byId("broken").replaceChildren();
  addTo(byId("broken"), "b", `${first.part} failed at ${withUnit(first.time, "s", 5)}${others.length > 0 ? ` (and ${others.length} more)` : ""}`);
  byId("broken").append(first.detail && `: ${withPageUnits(first.detail)}`);
  if (choose) byId("broken").onclick = () => choose(first);
}

/** Failures come first, so that no other event takes the room for their captions.
 * @param {Happening[]} events @param {CanvasRenderingContext2D} context @param {any} graph @returns {Caption[]} */
function markEvents(events, context, graph) {
  const area = graph.getArea(), marked = new Set();
  return [...events.filter(({kind}) => kind === "fail"), ...events.filter(({kind}) => kind !== "fail")].flatMap((event) => {
    const x = Math.round(graph.toDomXCoord(event.time)), isFailure = event.kind === "fail";
    if (x < area.x || x > area.x + area.w + 1 || marked.has(x >> 2)) return [];
    marked.add(x >> 2);
    context.fillStyle = isFailure ? FAILING : "#aab3c0";
    context.fillRect(x, area.y, 1, isFailure || events.length < 20 ? area.h : 8);
    return [{x, text: `${event.part} ${event.kind}`.trim(), colour: isFailure ? FAILING : "#687485"}];
  });
}

/** @param {Happening} event */
function eventText({part, kind, detail}) {
  return `${part} ${kind}${detail && `: ${withPageUnits(detail)}`}`.trim();
}

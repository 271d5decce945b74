/* What the live page says of the run, beside its controls and above its plots. */
/* global byId, addTo, keepHeights, withUnit, withPageUnits, eventText */
/* exported noticeOf, showLatest */
"use strict";

/** Simulated seconds for which an event is highlighted, and how many are shown at once. */
const EVENT_RECENT = 6, MOST_EVENTS_SHOWN = 3;

/** A run that a `stop` action has ended is explained by the events of that instant.
 * @param {any} state @param {Happening[]} events */
function noticeOf({time, paused, ended, pace, speed, error}, events) {
  if (ended && error) return `${withPageUnits(error)}. Press Start again.`;
  if (ended) {
    const reasons = events.filter((event) => time - event.time <= 1e-6 * time).map(eventText).join("; ");
    return `The run ended at ${withUnit(time, "s")}${reasons ? `: ${reasons}` : ", by a `stop` in the netlist"}. Press Start again.`;
  }
  if (error) return `${withPageUnits(error)}. That was refused, and nothing has changed.`;
  return !paused && pace < 0.9 * speed ? `The model cannot keep up: it runs at ${withUnit(pace, "", 2)} times real time, and not ${speed}.` : "";
}

/** The last event of each part, so that one part's chatter does not hide what another has said.
 * @param {number} time @param {Happening[]} events */
function showLatest(time, events) {
  const latest = events.filter(({part}, nth) => !events.slice(nth + 1).some((later) => later.part === part)).slice(-MOST_EVENTS_SHOWN);
  const panel = byId("latest"), texts = latest.map((event) => `${withUnit(event.time, "s")}: ${eventText(event)}`);
  panel.hidden = latest.length === 0;
  if (panel.textContent !== texts.join("")) {
    panel.replaceChildren();
    texts.forEach((text) => addTo(panel, "div", text));
    keepHeights([panel]);
  }
  latest.forEach((event, nth) => panel.children[nth].classList.toggle("recent", time - event.time < EVENT_RECENT));
}

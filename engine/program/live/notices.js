/* What the live page says of the run, beside its controls and over the view. */
/* global byId, addTo, withUnit, withPageUnits, eventText */
/* exported noticeOf, showLatest */
"use strict";

/** Simulated seconds for which an event is shown over the view, and how many are shown at once. */
const EVENT_SHOWN = 6, MOST_EVENTS_SHOWN = 3;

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
  const recent = events.filter((event) => time - event.time < EVENT_SHOWN);
  const texts = recent.filter(({part}, nth) => !recent.slice(nth + 1).some((later) => later.part === part)).slice(-MOST_EVENTS_SHOWN).map(eventText);
  if (byId("latest").textContent === texts.join("")) return;
  byId("latest").replaceChildren();
  texts.forEach((text) => addTo(byId("latest"), "div", text));
}

/* The slider and the Play button, which move the scope's cursor; and the mechanism, which follows that cursor. */
/* global byId, floatsOf, withUnit, MechanismView */
/* exported addPlayer */
"use strict";

/** @param {any} transient @param {Happening[]} events @returns {(time: number) => void} what poses the mechanism */
function addMechanism({scene, frames, start, stop, interval}, events) {
  /** @type {Float32Array[]} */
  const signals = frames.map(floatsOf);
  const failures = events.filter(({kind}) => kind === "fail"), flags = new Set(scene.items.map((/** @type {Item} */ {failed}) => failed));
  /** Between two frames the motion is interpolated, and a part turns red at the instant of its failure.
   * @param {number} time */
  const poseAt = (time) => {
    const at = Math.max(0, Math.min((time - start) / interval, signals[0].length - 1)), before = Math.floor(at);
    const hasFailed = failures.some((failure) => failure.time >= start + before * interval && failure.time <= time);
    return signals.map((values, nth) => {
      const share = flags.has(nth) ? Number(hasFailed) : at - before;
      return values[before] + share * (values[Math.min(before + 1, values.length - 1)] - values[before]);
    });
  };
  byId("mechanism").hidden = false;
  try {
    const view = new MechanismView(byId("view"), scene, poseAt(start));
    // The rails get their whole travel at once.
    for (const extreme of [Math.min, Math.max]) view.place(signals.map((values) => extreme(...values)));
    view.frame(Array.from({length: 41}, (_, index) => poseAt(start + index / 40 * (stop - start))));
    return (time) => {
      view.place(poseAt(time));
      view.draw();
    };
  } catch (error) {
    byId("view").textContent = `The mechanism cannot be drawn here: ${error}`;
    return () => {};
  }
}

/** @param {any} transient @param {Scope} scope @param {Happening[]} events */
function addPlayer(transient, scope, events) {
  const {start, stop} = transient, pose = addMechanism(transient, events), slider = byId("time");
  scope.onMove = (time) => {
    slider.value = (time - start) / (stop - start);
    byId("clock").textContent = withUnit(time, "s", 5);
    pose(time);
  };
  slider.oninput = () => scope.moveCursor(start + slider.value * (stop - start));

  // A run plays in real time, but in no less than 6 s and no more than 40.
  const lasts = 1000 * Math.max(6, Math.min(stop - start, 40));
  let request = 0, last = 0;
  const play = (/** @type {number} */ now) => {
    scope.moveCursor(start + (Number(slider.value) + (now - (last || now)) / lasts) % 1 * (stop - start));
    last = now;
    request = requestAnimationFrame(play);
  };
  byId("play").onclick = () => {
    cancelAnimationFrame(request);
    request = request ? 0 : requestAnimationFrame(play);
    last = 0;
    byId("play").textContent = request ? "Pause" : "Play";
  };
}

/* The live page. It polls the program, and shows only what the program answers. */
/* global pageData, byId, showText, showOmitted, showEvents, showFailures */
/* global askState, tell, noticeOf, showLatest, Controls, SerialMonitor, Traces, MechanismView */
"use strict";

/** @param {string} selector @param {boolean} disabled */
function disable(selector, disabled) {
  document.querySelectorAll(selector).forEach((element) => element.toggleAttribute("disabled", disabled));
}

class LivePage {
  /** @param {any} data */
  constructor(data) {
    this.scene = data.scene;
    byId("mechanism").hidden = data.scene.items.length === 0;
    showText("introduction", data.introduction);
    showOmitted(data.omitted);
    this.controls = new Controls(data.controls);
    this.serial = new SerialMonitor(data.terminals);
    this.traces = new Traces(data);
    /** @type {MechanismView | null | undefined} null if it cannot be drawn */
    this.view = data.scene.items.length > 0 ? undefined : null;
    this.state = {end: 0, restarts: 0, event_count: -1, paused: false, speed: 1, pose: []};
    byId("pause").onclick = () => tell("pause", {value: Number(!this.state.paused)});
    byId("speed").onchange = () => tell("speed", {value: byId("speed").value}).then(() => byId("speed").blur());
    ["reset", "powercycle", "restart"].forEach((action) => { byId(action).onclick = () => tell(action); });
  }

  /** @param {any} state */
  showStatus(state) {
    const {time, paused, ended, speed} = state, {events} = this.traces.scope;
    showText("notice", noticeOf(state, events));
    showText("clock", `${time.toFixed(speed < 0.1 ? 4 : 2)} s`);
    showText("pause", paused ? "Run" : "Pause");
    showText("advice", paused || ended ? "Drag to zoom, double-click for all." : "Pause to zoom and to measure.");
    showLatest(time, events);
    if (speed !== this.state.speed) byId("speed").value = String(speed);
    disable("#pause, #reset, #powercycle, #sliders input, #typing > *", ended);
  }

  /** @param {any} state */
  showNews({events, lines, failures}) {
    if (!events) return;
    this.traces.scope.events = events;
    showEvents([...events].reverse());
    showFailures(failures);
    this.serial.show(lines);
  }

  /** @param {number[]} pose */
  showPose(pose) {
    if (this.view === null || String(pose) === String(this.state.pose)) return;
    try {
      this.view = this.view || new MechanismView(byId("view"), this.scene, pose);
      this.view.place(pose);
      this.view.draw();
    } catch (error) {
      this.view = null;
      byId("view").textContent = `The mechanism cannot be drawn here: ${error}`;
    }
  }

  async run() {
    for (;;) {
      const state = await askState({from: this.state.end, restarts: this.state.restarts, events: this.state.event_count});
      if (!state) break;
      const isRolling = !state.paused && !state.ended;
      this.showNews(state);
      this.showStatus(state);
      this.controls.show(state.controls);
      this.traces.take(state);
      this.traces.draw(isRolling);
      this.showPose(state.pose);
      this.state = state;
      await new Promise((resolve) => isRolling ? requestAnimationFrame(resolve) : setTimeout(resolve, 100));
    }
    this.traces.draw(false);
    this.controls.close();
    disable("#steering :is(button, input, select), #typing > *", true);
    showText("notice", "`gyrator live` has ended. The plots can still be read. To go on, start it again and open the address that it prints.");
  }
}

new LivePage(pageData()).run();

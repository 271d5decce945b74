/* The sliders and keys. They keep no values of their own: they tell the program what the user does, and show what it answers. */
/* global byId, addTo, withUnit, spanText, showText, keepHeights, tell */
/* exported Controls */
"use strict";

/** @typedef {{kind: string, name: string, key: string, unit: string, low: number, high: number, value: number,
 *             clipped: boolean, limits: {value: number | null, open: boolean}[]}} Control */
/** @typedef {{value: number | null, down: boolean}} ControlState the value is null for a limit that is not set */

/** @type {Record<string, string>} */
const KEY_SIGNS = {left: "←", right: "→", up: "↑", down: "↓"};
/** Milliseconds between the reminders that a key is still down. */
const REMINDER = 300;

/** Why a slider is shorter than its line asks, if it is.
 * @param {Control} control */
function clippingText({name, unit, low, high, clipped, limits}) {
  if (!clipped) return [];
  const needs = limits.flatMap(({value, open}, side) => value === null ? []
    : `${(open ? ["above", "below"] : ["at least", "at most"])[side]} ${withUnit(value, unit)}`);
  return `The parts need ${name} to be ${needs.join(" and ")}, so its slider goes from ${spanText([low, high], unit)}.`;
}

class Controls {
  /** @param {Control[]} controls */
  constructor(controls) {
    this.keys = new Set(controls.map(({key}) => key));
    /** @type {Map<string, string>} the keys that are down in this page, by their place on the keyboard */
    this.held = new Map();
    this.painters = controls.map((control, index) => control.kind === "slider" ? this.addSlider(control, index) : this.addKey(control));
    showText("clipped", controls.flatMap(clippingText).join(" "));
    window.onkeydown = (event) => this.onKeyDown(event);
    window.onkeyup = (event) => this.release(event.code) && event.preventDefault();
    window.onblur = window.onpagehide = () => [...this.held.keys()].forEach((code) => this.release(code));
    this.reminder = setInterval(() => this.held.forEach((key) => tell("hold", {key})), REMINDER);
  }

  /** @param {Control} control @param {number} index @returns {(state: ControlState) => void} */
  addSlider({name, unit, low, high, value: step}, index) {
    const label = addTo(byId("sliders"), "label", name);
    const slider = Object.assign(addTo(label, "input"), {type: "range", min: low, max: high, step: step || "any", value: ""});
    const output = addTo(label, "output", "", "number");
    let isDragged = false, unanswered = 0;
    slider.oninput = () => {
      isDragged = true;
      unanswered++;
      tell("set", {control: index, value: slider.value}).then(() => unanswered--);
    };
    slider.onchange = slider.onpointerup = () => { isDragged = false; };
    return ({value}) => {
      if (!isDragged && unanswered === 0) slider.value = String(value === null ? high : value);
      output.textContent = value === null ? "none" : withUnit(value, unit);
    };
  }

  /** @param {Control} control @returns {(state: ControlState) => void} */
  addKey({kind, key, name, unit, value: amount}) {
    const entry = addTo(byId("keys"), "span"), cap = addTo(entry, "kbd", KEY_SIGNS[key] || key), step = withUnit(Math.abs(amount), unit);
    entry.append(kind === "holds" ? `holds ${name} at ${withUnit(amount, unit)}` : amount < 0 ? `takes ${step} from ${name}` : `adds ${step} to ${name}`);
    const present = addTo(entry, "output", "", "number faint");
    return ({value, down}) => {
      cap.classList.toggle("down", down);
      present.textContent = `now ${value === null ? "none" : withUnit(value, unit, 3)}`;
    };
  }

  /** @param {KeyboardEvent} event */
  onKeyDown(event) {
    const key = event.key === " " ? "space" : event.key.toLowerCase().replace("arrow", "");
    if (!this.keys.has(key) || event.ctrlKey || event.metaKey || event.target === byId("typed")) return;
    event.preventDefault();
    if (this.held.has(event.code)) return;
    this.held.set(event.code, key);
    // A key that was down before the page opened repeats, but has taken its step already.
    tell(event.repeat ? "hold" : "press", {key});
  }

  /** @param {string} code @returns {boolean} whether it was down */
  release(code) {
    const key = this.held.get(code);
    if (key) tell("release", {key});
    return this.held.delete(code);
  }

  /** @param {ControlState[]} states */
  show(states) {
    this.painters.forEach((paint, index) => paint(states[index]));
    keepHeights([byId("keys")]);
  }

  /** Once the program is gone. */
  close() {
    clearInterval(this.reminder);
    this.keys.clear();
    this.held.clear();
    document.querySelectorAll("kbd").forEach((cap) => cap.classList.remove("down"));
  }
}

/* Numbers with their units. */
/* exported withUnit, withPageUnits, spanText, rangeText, limitsText, roundStep */
"use strict";

const PREFIXED_UNITS = ["s", "V", "A", "W", "J", "Hz", "m", "N", "N*m", "ohm", "F", "H"];
const PREFIXES = ["p", "n", "µ", "m", "", "k", "M", "G"];

/** With an SI prefix where the unit takes one.
 * @param {number} value @param {string} unit */
function withUnit(value, unit, digits = 4) {
  const rounded = Number(value.toPrecision(digits));
  const takesPrefix = PREFIXED_UNITS.includes(unit) && rounded !== 0 && Number.isFinite(rounded);
  const power = takesPrefix ? Math.max(-4, Math.min(3, Math.floor(Math.log10(Math.abs(rounded)) / 3 + 1e-9))) : 0;
  const scaled = Number((rounded / 1000 ** power).toPrecision(digits));
  const text = scaled !== 0 && Math.abs(scaled) < 1e-4 ? scaled.toExponential(Math.min(digits - 1, 2)) : String(scaled);
  if (unit === "deg") return `${text}°`;
  return `${text} ${PREFIXES[power + 4]}${unitText(unit)}`.trim();
}

/** @param {string} unit as the program writes it, in ASCII */
function unitText(unit) {
  return unit.replace("degC", "°C").replace("ohm", "Ω").replace(/\*/g, "·").replace(/\^2/g, "²").replace(/\^3/g, "³");
}

/** Writes the units in a message of the program's as the page writes its own.
 * @param {string} message */
function withPageUnits(message) {
  return message.replace(/(\d )([A-Za-z][\w*/^]*)/g, (_, number, unit) => number + unitText(unit));
}

/** A unit that both ends share is written once.
 * @param {number[]} ends @param {string} unit */
function spanText(ends, unit, digits = 4) {
  const [from, to] = ends.map((end) => withUnit(end, unit, digits)), unitOf = (/** @type {string} */ text) => text.replace(/^[-+\d.e]+/, "");
  return from === to ? to : `${unitOf(from) === unitOf(to) ? from.slice(0, from.length - unitOf(to).length) : from} to ${to}`;
}

/** With enough digits to tell its ends apart. It is one number if they agree to four, and are within `finest`.
 * @param {number[]} range @param {string} unit */
function rangeText([low, high], unit, finest = Infinity) {
  if (!Number.isFinite(low + high)) return "";
  if (withUnit(low, unit) === withUnit(high, unit) && high - low <= finest) return withUnit(low, unit);
  return spanText([low, high], unit, Math.max(3, Math.min(Math.ceil(Math.log10(Math.max(-low, high) / (high - low))) + 1, 7)));
}

/** What .expect lines ask of a measurement.
 * @param {(number | null)[]} limits null where there is none @param {string} unit */
function limitsText([low, high], unit) {
  if (low === null) return high === null ? "" : `below ${withUnit(high, unit, 6)}`;
  if (high === null) return `above ${withUnit(low, unit, 6)}`;
  return spanText([low, high], unit, 6);
}

/** The least of 1, 2 and 5 times a power of ten that is no less than a length.
 * @param {number} length */
function roundStep(length) {
  const decade = 10 ** Math.floor(Math.log10(length));
  return decade * ([1, 2, 5].find((factor) => factor * decade >= length) || 10);
}

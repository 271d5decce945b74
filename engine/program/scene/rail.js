/* The scale of a rail in the diagram of a drivetrain. Its ends are the node's stops, or else round numbers beyond all of its travel so far. */
/* global roundStep */
/* exported Rail */
"use strict";

/** m. Less travel than this is not magnified, since it may be rounding error. */
const FINEST_TRAVEL = 1e-6;

class Rail {
  /** @param {(number | null)[]} stops the least and the greatest position, where a part sets them */
  constructor(stops) {
    this.stops = stops;
    this.least = Infinity;
    this.most = -Infinity;
    this.ends = [0, 1];
    stops.forEach((stop) => stop === null || this.hold(stop));
  }

  /** Widens the scale, if need be, to hold a position.
   * @param {number} position */
  hold(position) {
    if (!(position < this.least || position > this.most)) return;
    this.least = Math.min(this.least, position);
    this.most = Math.max(this.most, position);
    const step = roundStep(Math.max((this.most - this.least) / 2, FINEST_TRAVEL)), [lower, upper] = this.stops;
    // An elastic stop gives way a little, and a stop that is moved during the run may give way altogether.
    const low = lower !== null && this.least > lower - step / 10 ? lower : step * Math.floor(this.least / step + 1e-6);
    const high = upper !== null && this.most < upper + step / 10 ? upper : step * Math.ceil(this.most / step - 1e-6);
    this.ends = high > low ? [low, high] : upper === null ? [low, low + step] : [high - step, high];
  }

  /** From −1 at the lower end to 1 at the upper.
   * @param {number} position */
  placeOf(position) {
    this.hold(position);
    const [low, high] = this.ends;
    return 2 * (position - low) / (high - low) - 1;
  }
}

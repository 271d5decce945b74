/* Logic pins, for any part.
 *
 * Pins of the domain GYR_LOGIC join in nets, which lie outside the circuit's matrix. A part reads them with
 * gyr_level() and drives those that have GYR_PIN_OUTPUT with gyr_drive(). Its `on_logic` hook is called after
 * each reset or change of parameter, once for all the changes of its inputs that come together, and at the
 * instant of gyr_wake().
 *
 * A part that has no electrical pin, no expression and no on_event hook runs between the circuit's steps, and
 * costs those nothing. It must not read the solution. For any other, a step ends where its inputs change, and
 * on_logic may do all that on_event may. Every call here is for the circuit's thread. */
#ifndef GYRATOR_LOGIC_H
#define GYRATOR_LOGIC_H

#include <gyrator/plugin.h>

/* Levels. A net has one of the first four. Outputs that disagree make it unknown, but a weak one yields to
 * one of the first three, a faint one to a weak one too, and a floating one to all. */
enum {
    GYR_LOW,
    GYR_HIGH,
    GYR_UNKNOWN,
    GYR_FLOATING,
    GYR_WEAK_LOW,
    GYR_WEAK_HIGH,
    GYR_FAINT_LOW,
    GYR_FAINT_HIGH
};

/* In setup: up to `count` changes of an output may be on their way at once, so that it passes a pulse that is
 * shorter than its delay. That is a transport delay. Without this call the delay is inertial, and swallows
 * such a pulse. */
static inline void gyr_use_transport(gyr_part *part, int32_t pin, int32_t count) {
    part->host->use_transport(part, pin, count);
}

/* Node 0 is low, and a pin that is left out floats. */
static inline int32_t gyr_level(const gyr_part *part, int32_t pin) {
    return part->host->level(part, pin);
}

/* In reset, on_logic and on_event: the output takes a level after a delay in seconds, which may be zero. That
 * replaces the changes that were to come no sooner. An output is unknown until it is first driven. */
static inline void gyr_drive(gyr_part *part, int32_t pin, int32_t level, double delay) {
    part->host->drive(part, pin, level, delay);
}

/* Has on_logic called at that time. Infinity cancels it. It ends no step of the circuit unless the part's
 * inputs do. */
static inline void gyr_wake(gyr_part *part, double time) {
    part->host->wake(part, time);
}

/* Whether the start or an operating point is being found. Delays then count as zero, and no change is an
 * edge. */
static inline bool gyr_logic_is_starting(const gyr_part *part) {
    return part->host->is_starting(part) != 0;
}

static inline bool gyr_is_known(int32_t level) {
    return level == GYR_LOW || level == GYR_HIGH;
}

/* The level that XSPICE writes as 0, 1 or U, and perhaps a strength: s or u for strong, r for weak, and z for
 * faint. −1 if the word is no level. */
static inline int32_t gyr_level_named(const char *word) {
    const bool is_unknown = *word == 'u' || *word == 'U';
    if ((*word != '0' && *word != '1' && !is_unknown) || (word[1] && word[2]))
        return -1;
    const int32_t level = is_unknown ? GYR_UNKNOWN : *word - '0';
    switch (word[1]) {
    case '\0':
    case 's':
    case 'u': return level;
    case 'r': return is_unknown ? level : GYR_WEAK_LOW + level;
    case 'z': return is_unknown ? GYR_FLOATING : GYR_FAINT_LOW + level;
    default: return -1;
    }
}

/* Whether a pin has reached `level` from the other one, perhaps by way of unknown. `last` belongs in `state`,
 * and starts as GYR_UNKNOWN. Call it once in each on_logic. */
static inline bool gyr_edge(const gyr_part *part, int32_t pin, int32_t level, int32_t *last) {
    const int32_t now = gyr_level(part, pin), before = *last;
    if (gyr_is_known(now))
        *last = now;
    return now == level && before == !level && !gyr_logic_is_starting(part);
}

#endif

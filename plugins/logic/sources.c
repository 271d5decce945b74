/* Sources of logic levels. */
#include "delays.h"

enum { OUT };

static const gyr_pin pins[] = {OUTPUT("out")};

/* ---- A constant ---- */

enum { VALUE, WEAK };

static const gyr_param level_params[] = {
    [VALUE] = {"value", "", "0, 1, or 2 for unknown", 1, 0, 2, .type = GYR_INTEGER},
    [WEAK] = {"weak", "", "1 yields to other outputs, as a pull-up or a pull-down does", .type = GYR_FLAG},
};

static void level_on_logic(gyr_part *part) {
    const int32_t level = (int32_t)part->param[VALUE];
    gyr_drive(part, OUT, part->param[WEAK] != 0 && gyr_is_known(level) ? GYR_WEAK_LOW + level : level, 0);
}

const gyr_device logic_level = {
    .size = sizeof(gyr_device),
    .name = "logic_level",
    .help = "Constant logic level, or a pull-up or pull-down",
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(level_params),
    .on_logic = level_on_logic,
};

/* ---- A clock ---- */

enum { FREQ, DUTY, DELAY };

static const gyr_param clock_params[] = {
    [FREQ] = {"freq", "Hz", "frequency; a change counts from the next edge", 1e3, 1e-300, 1e12},
    [DUTY] = {"duty", "", "share of a period for which it is high", 0.5, 1e-6, 1 - 1e-6},
    [DELAY] = {"delay", "s", "to the first rise; the low part of a period unless it is given", 0,
               GYR_AT_LEAST_ZERO},
};

typedef struct {
    double next_edge;
    int32_t level;
} Clock;

static double time_at(const gyr_part *part, int32_t level) {
    return (level == GYR_HIGH ? part->param[DUTY] : 1 - part->param[DUTY]) / part->param[FREQ];
}

static void clock_reset(gyr_part *part) {
    ((Clock *)part->state)->next_edge =
        part->now->time + (part->given[DELAY] ? part->param[DELAY] : time_at(part, GYR_LOW));
}

static void clock_on_logic(gyr_part *part) {
    /* The call for an edge may come early by rounding. */
    const double slack =
        1e-6 * fmin(time_at(part, GYR_LOW), time_at(part, GYR_HIGH)) + 1e-13 * part->now->time;
    Clock *clock = part->state;
    if (!gyr_logic_is_starting(part) && part->now->time + slack >= clock->next_edge) {
        clock->level = !clock->level;
        clock->next_edge += time_at(part, clock->level);
    }
    gyr_drive(part, OUT, clock->level, 0);
    gyr_wake(part, clock->next_edge);
    gyr_repeat(part, 1 / part->param[FREQ]);
}

static void clock_declare(gyr_part *part) {
    GYR_DECLARE(part, GYR_INSTANT, ((Clock *)part->state)->next_edge);
}

const gyr_device logic_clock = {
    .size = sizeof(gyr_device),
    .name = "clock",
    .help = "Logic clock of a fixed frequency, which starts low",
    .example = "freq=2k",
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(clock_params),
    .state_size = sizeof(Clock),
    .declare = clock_declare,
    .reset = clock_reset,
    .on_logic = clock_on_logic,
};

/* ---- A list of changes ---- */

enum { LEVELS };

static const gyr_param pattern_params[] = {
    [LEVELS] = {"levels", "", "time level time level ...; a level is 0, 1, 2 for unknown or 3 for floating",
                .flags = GYR_REQUIRED, .type = GYR_LIST},
};

static void pattern_setup(gyr_part *part) {
    const gyr_argument *points = part->given[LEVELS];
    bool is_sound = points->count >= 2 && points->count % 2 == 0;
    for (uint32_t k = 0; is_sound && k < points->count; k += 2) {
        const double *point = points->list + k;
        is_sound = (k == 0 || point[0] >= point[-2]) && point[1] >= 0 && point[1] <= GYR_FAINT_HIGH &&
                   point[1] == floor(point[1]);
    }
    if (!is_sound)
        gyr_refuse(part, "write levels= as pairs of a time and a level such as 0 or 1, in the order of time");
}

static void pattern_on_logic(gyr_part *part) {
    const gyr_argument *points = part->given[LEVELS];
    /* The call for a change may come early by rounding. */
    const double now = part->now->time * (1 + 1e-13);
    size_t passed = 0;
    for (size_t beyond = points->count / 2; passed < beyond;) {
        const size_t middle = (passed + beyond) / 2;
        if (points->list[2 * middle] <= now)
            passed = middle + 1;
        else
            beyond = middle;
    }
    const double *next = points->list + 2 * passed;
    gyr_drive(part, OUT, (int32_t)(passed ? next[-1] : next[1]), 0);
    gyr_wake(part, 2 * passed < points->count ? next[0] : INFINITY);
}

const gyr_device logic_pattern = {
    .size = sizeof(gyr_device),
    .name = "pattern",
    .help = "Logic levels at stated times; it starts at the first level",
    .example = "levels=(0 0 1m 1 3m 0)",
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(pattern_params),
    .setup = pattern_setup,
    .on_logic = pattern_on_logic,
};

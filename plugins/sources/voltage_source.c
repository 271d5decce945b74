/* v(plus) − v(minus) = the waveform + rser·i. Its current leaves out what flows in cpar. */
#include "waveform.h"

enum { PLUS, MINUS };
enum { RSER = WAVE_PARAM_COUNT, CPAR };

static const gyr_pin pins[] = {{"plus", GYR_ELECTRICAL, 0}, {"minus", GYR_ELECTRICAL, 0}};
static const gyr_param params[] = {
    WAVEFORM_PARAMS("V"), [RSER] = {"rser", "ohm", "series resistance", GYR_AT_LEAST_ZERO},
    [CPAR] = {"cpar", "F", "parallel capacitance", GYR_AT_LEAST_ZERO}};

typedef struct {
    gyr_unknown current;
    Waveform waveform;
} Handles;

static void setup(gyr_part *part) {
    Handles *handles = part->work;
    handles->current = gyr_add_branch(part, part->pin[PLUS], part->pin[MINUS]);
    handles->waveform = waveform_set_up(part);
}

static void stamp_initial(gyr_part *part) {
    const Handles *handles = part->work;
    waveform_stamp(part, handles->waveform, handles->current, GYR_GROUND);
    if (part->param[RSER] > 0)
        gyr_stamp_resistance(part, handles->current, part->param[RSER]);
    if (part->param[CPAR] > 0)
        gyr_stamp_capacitance(part, part->pin[PLUS], part->pin[MINUS], part->param[CPAR]);
}

const gyr_device voltage_source = {
    .size = sizeof(gyr_device),
    .flags = GYR_BRANCH_IS_CURRENT | GYR_ACTIVE,
    .name = "voltage_source",
    .help = "Independent voltage source",
    .example = "dc=5",
    .spice = &(const gyr_spice){.letter = "V"},
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(params),
    .work_size = sizeof(Handles),
    .setup = setup,
    .stamp_initial = stamp_initial,
    .wave = waveform_piece,
};

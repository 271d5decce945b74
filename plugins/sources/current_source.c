/* The waveform is the current that flows from `plus`, through the source, to `minus`. */
#include "waveform.h"

enum { PLUS, MINUS };

static const gyr_pin pins[] = {{"plus", GYR_ELECTRICAL, 0}, {"minus", GYR_ELECTRICAL, 0}};
static const gyr_param params[] = {WAVEFORM_PARAMS("A")};

static void setup(gyr_part *part) {
    *(Waveform *)part->work = waveform_set_up(part);
}

static void stamp_initial(gyr_part *part) {
    waveform_stamp(part, *(const Waveform *)part->work, part->pin[PLUS], part->pin[MINUS]);
}

const gyr_device current_source = {
    .size = sizeof(gyr_device),
    .flags = GYR_ACTIVE,
    .name = "current_source",
    .help = "Independent current source",
    .example = "dc=1m",
    .spice = &(const gyr_spice){.letter = "I"},
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(params),
    .work_size = sizeof(Waveform),
    .setup = setup,
    .stamp_initial = stamp_initial,
    .wave = waveform_piece,
};

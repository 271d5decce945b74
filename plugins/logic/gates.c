/* Gates. An input that is unknown or floats leaves the output unknown, unless the others decide it. */
#include "delays.h"

#include <string.h>

enum { OUT, FIRST_INPUT };
enum { FAINT = DELAY_PARAMS, OPEN_DRAIN, OPEN_SOURCE };

static const gyr_pin one_input[] = {OUTPUT("out"), INPUT("a")};
static const gyr_pin many_inputs[] = {
    OUTPUT("out"),       INPUT("a"),          OPTIONAL_INPUT("b"), OPTIONAL_INPUT("c"), OPTIONAL_INPUT("d"),
    OPTIONAL_INPUT("e"), OPTIONAL_INPUT("f"), OPTIONAL_INPUT("g"), OPTIONAL_INPUT("h"), OPTIONAL_INPUT("i"),
    OPTIONAL_INPUT("j"), OPTIONAL_INPUT("k"), OPTIONAL_INPUT("l"), OPTIONAL_INPUT("m"), OPTIONAL_INPUT("n"),
    OPTIONAL_INPUT("o"), OPTIONAL_INPUT("p")};

#define FAINT_ROW                                                                                            \
    [FAINT] = {                                                                                              \
        "faint", "",                                                                                         \
        "1 has a floating output still give its level to a net that nothing else drives, as in XSPICE",      \
        .type = GYR_FLAG}

static const gyr_param params[] = {
    DELAY_PARAM_ROWS,
    FAINT_ROW,
    [OPEN_DRAIN] = {"opendrain", "", "1 lets the output float in place of high", .type = GYR_FLAG},
    [OPEN_SOURCE] = {"opensource", "", "1 lets the output float in place of low", .type = GYR_FLAG},
};

/* How many inputs have each level. */
typedef struct {
    int low, high, unknown;
} Census;

static Census count_inputs(const gyr_part *part, int32_t pin_count) {
    Census census = {0};
    for (int32_t pin = FIRST_INPUT; pin < pin_count; pin++) {
        if (gyr_is_open(part, pin))
            continue;
        const int32_t level = gyr_level(part, pin);
        ++*(level == GYR_LOW ? &census.low : level == GYR_HIGH ? &census.high : &census.unknown);
    }
    return census;
}

static int32_t all_high(Census census) {
    return census.low ? GYR_LOW : census.unknown ? GYR_UNKNOWN : GYR_HIGH;
}

static int32_t any_high(Census census) {
    return census.high ? GYR_HIGH : census.unknown ? GYR_UNKNOWN : GYR_LOW;
}

static int32_t odd_high(Census census) {
    return census.unknown ? GYR_UNKNOWN : census.high % 2;
}

static int32_t released(const gyr_part *part, int32_t level) {
    return part->param[FAINT] != 0 && gyr_is_known(level) ? GYR_FAINT_LOW + level : GYR_FLOATING;
}

static void put_out(gyr_part *part, int32_t level, bool inverts) {
    level = inverts ? inverse(level) : level;
    const bool floats = gyr_is_known(level) && part->param[level == GYR_HIGH ? OPEN_DRAIN : OPEN_SOURCE] != 0;
    gyr_drive(part, OUT, floats ? released(part, level) : level, delay_to(part, level));
}

static void setup(gyr_part *part) {
    use_delays(part, OUT);
}

#define GATE(type, pin_rows, law, inverts, text)                                                             \
    static void type##_on_logic(gyr_part *part) {                                                            \
        put_out(part, law(count_inputs(part, GYR_COUNT(pin_rows))), inverts);                                \
    }                                                                                                        \
    const gyr_device type##_gate = {.size = sizeof(gyr_device),                                              \
                                    .name = #type,                                                           \
                                    .help = (text),                                                          \
                                    .pins = GYR_TABLE(pin_rows),                                             \
                                    .params = GYR_TABLE(params),                                             \
                                    .setup = setup,                                                          \
                                    .on_logic = type##_on_logic}

GATE(and, many_inputs, all_high, false, "Gate that is high while all its inputs are");
GATE(nand, many_inputs, all_high, true, "Gate that is low while all its inputs are high");
GATE(or, many_inputs, any_high, false, "Gate that is high while any of its inputs is");
GATE(nor, many_inputs, any_high, true, "Gate that is low while any of its inputs is high");
GATE(xor, many_inputs, odd_high, false, "Gate that is high while an odd number of its inputs are");
GATE(xnor, many_inputs, odd_high, true, "Gate that is low while an odd number of its inputs are high");
GATE(buffer, one_input, all_high, false, "Gate that follows its input");
GATE(not, one_input, all_high, true, "Gate that inverts its input");

/* ---- A buffer that can let go of its output ---- */

enum { ENABLE = FIRST_INPUT + 1 };

static const gyr_pin tristate_pins[] = {OUTPUT("out"), INPUT("a"), INPUT("enable")};
static const gyr_param tristate_params[] = {DELAY_PARAM_ROWS, FAINT_ROW};

static void tristate_on_logic(gyr_part *part) {
    const int32_t level = all_high(count_inputs(part, ENABLE)), enable = gyr_level(part, ENABLE);
    /* A faint output has its level whether it is enabled or not, so an unknown enable leaves that known. */
    const bool drives = enable == GYR_HIGH || part->param[FAINT] != 0;
    drive_delayed(part, OUT, enable == GYR_LOW ? released(part, level) : drives ? level : GYR_UNKNOWN);
}

const gyr_device tristate = {
    .size = sizeof(gyr_device),
    .name = "tristate",
    .help = "Buffer whose output floats unless it is enabled",
    .pins = GYR_TABLE(tristate_pins),
    .params = GYR_TABLE(tristate_params),
    .setup = setup,
    .on_logic = tristate_on_logic,
};

/* ---- Any function of the inputs ---- */

enum { TABLE = DELAY_PARAMS };

static const gyr_param lut_params[] = {
    DELAY_PARAM_ROWS,
    [TABLE] = {"table", "", "0, 1, x or z for each value of the inputs, of which a is the lowest bit",
               .flags = GYR_REQUIRED, .type = GYR_TEXT},
};

static void lut_setup(gyr_part *part) {
    const char *table = part->given[TABLE]->text;
    if (table[strspn(table, "01xXzZ")])
        gyr_refuse(part, "its table may hold only 0, 1, x and z");
    *(size_t *)part->work = strlen(table);
    use_delays(part, OUT);
}

/* It is unknown if any input is, and past the end of the table. */
static void lut_on_logic(gyr_part *part) {
    const size_t length = *(const size_t *)part->work;
    size_t index = 0;
    for (int32_t pin = FIRST_INPUT; pin < (int32_t)GYR_COUNT(many_inputs) && !gyr_is_open(part, pin); pin++) {
        const int32_t level = gyr_level(part, pin);
        index += gyr_is_known(level) ? (size_t)level << (pin - FIRST_INPUT) : length;
    }
    const int entry = index < length ? part->given[TABLE]->text[index] : 'x';
    drive_delayed(part, OUT,
                  strchr("01", entry)   ? entry - '0'
                  : strchr("zZ", entry) ? GYR_FLOATING
                                        : GYR_UNKNOWN);
}

const gyr_device lut = {
    .size = sizeof(gyr_device),
    .name = "lut",
    .help = "Gate that looks its output up in a table",
    .example = "table=\"0110\"",
    .pins = GYR_TABLE(many_inputs),
    .params = GYR_TABLE(lut_params),
    .work_size = sizeof(size_t),
    .setup = lut_setup,
    .on_logic = lut_on_logic,
};

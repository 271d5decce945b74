/* SPICE's K: each inductor links the flux M·i of the other, where M = k·√(L1·L2). The dots are at their first
 * pins. */
#include <gyrator/formula.h>

enum { FIRST, SECOND, K };

static const gyr_param params[] = {
    [FIRST] = {"first", "", "an inductor", .flags = GYR_REQUIRED | GYR_POSITIONAL, .type = GYR_PART},
    [SECOND] = {"second", "", "another", .flags = GYR_REQUIRED | GYR_POSITIONAL, .type = GYR_PART},
    [K] = {"k|coefficient", "", "coupling factor", .low = -1, .high = 1,
           .flags = GYR_REQUIRED | GYR_POSITIONAL},
};

/* With k = 1, rounding could leave a leakage inductance below zero, and that is unstable. */
static const double LEAST_LEAKAGE = 1e-14;

/* Of all its copies in parallel, at the temperature that it has. */
static double henries_of(gyr_part *part, int32_t which) {
    double value = gyr_param_of(part, which, "inductance"), temperature = gyr_param_of(part, which, "temp"),
           nominal = gyr_param_of(part, which, "tnom");
    double rise =
        (isnan(temperature) ? part->world->temperature + gyr_param_of(part, which, "dtemp") : temperature) -
        (isnan(nominal) ? part->world->nominal_temperature : nominal);
    return (isnan(value) ? gyr_param_of(part, which, "ind") : value) * gyr_param_of(part, which, "scale") *
           (1 + rise * (gyr_param_of(part, which, "tc1") + rise * gyr_param_of(part, which, "tc2"))) /
           gyr_copies_of(part, which);
}

static void stamp_initial(gyr_part *part) {
    gyr_unknown first = gyr_current_of(part, FIRST), second = gyr_current_of(part, SECOND);
    double product = henries_of(part, FIRST) * henries_of(part, SECOND);
    if (!(product > 0) || first == second) {
        gyr_refuse(part, "'%s' and '%s' must be two inductors, each with a constant inductance above 0",
                   part->given[FIRST]->text, part->given[SECOND]->text);
        return;
    }
    /* The currents are already sums over the copies, so the engine's own multiplying is undone. */
    double mutual = (1 - LEAST_LEAKAGE) * part->param[K] * sqrt(product) / gyr_copies_of(part, GYR_ITSELF);
    gyr_stamp_storage(part, first, GYR_GROUND, second, GYR_GROUND, mutual);
    gyr_stamp_storage(part, second, GYR_GROUND, first, GYR_GROUND, mutual);
}

const gyr_device mutual_inductance = {
    .size = sizeof(gyr_device),
    .name = "mutual_inductance",
    .help = "Magnetic coupling of two inductors",
    .example = "first=L1 second=L2 k=0.9",
    .spice = &(const gyr_spice){.letter = "K"},
    .params = GYR_TABLE(params),
    .stamp_initial = stamp_initial,
};

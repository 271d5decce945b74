#include "device.h"

#include <string.h>

void device_begin(gyr_part *part, Evaluate *evaluate, bool p_type, IcForm ic_form) {
    Device *device = part->work;
    *device = (Device){.evaluate = evaluate, .p_type = p_type, .starts_off = part->param[OFF] != 0};
    device->precharge = precharge_new(part, part->given[IC], ic_form);
    if (device->starts_off)
        gyr_use_modes(part, 2);
}

gyr_unknown device_inner_node(gyr_part *part, int32_t pin, double ohms, const char *name) {
    Device *device = part->work;
    if (ohms == 0)
        return part->pin[pin];
    const gyr_unknown inner = gyr_add_node(part, name);
    device->series[device->series_count++] = gyr_add_resistor(part, part->pin[pin], inner, ohms);
    return precharge_add_node(device->precharge, inner, part->pin[pin]);
}

static Pair oriented(const Device *device, gyr_unknown plus, gyr_unknown minus) {
    return device->p_type ? (Pair){minus, plus} : (Pair){plus, minus};
}

int32_t device_add_control(gyr_part *part, gyr_unknown plus, gyr_unknown minus) {
    Device *device = part->work;
    Pair pair = device->controls[device->control_count++] = oriented(device, plus, minus);
    return gyr_add_control(part, pair.plus, pair.minus);
}

int32_t device_add_flow(gyr_part *part, gyr_unknown from, gyr_unknown to, uint64_t controls, uint32_t flags) {
    Device *device = part->work;
    Pair pair = device->flows[device->flow_count++] = oriented(device, from, to);
    if (flags & GYR_FLOW_STORES)
        precharge_add_flow(part, device->precharge, device->flow_count - 1, pair);
    return gyr_add_flow(part, pair.plus, pair.minus, controls, flags);
}

Port device_add_port(gyr_part *part, gyr_unknown from, gyr_unknown to, uint32_t flags) {
    int32_t control = device_add_control(part, from, to);
    return (Port){control, device_add_flow(part, from, to, GYR_CONTROL(control), flags)};
}

static double given_or(const gyr_part *part, int32_t param, double otherwise) {
    return part->given[param] ? part->param[param] : otherwise;
}

double device_ambient(const gyr_part *part) {
    return given_or(part, TEMP, part->world->temperature + part->param[DTEMP]);
}

Temperature device_temperature(const gyr_part *part, double celsius) {
    return temperature_from(fmax(celsius, -273), given_or(part, TNOM, part->world->nominal_temperature));
}

Temperature device_begin_stamp_at(gyr_part *part, double celsius) {
    Device *device = part->work;
    device->resistor_count = 0;
    precharge_stamp(part, device->precharge);
    /* This guard never holds, so the part is let go as soon as there is a solution. */
    if (device_is_held_off(part))
        gyr_guard(part, GYR_GROUND, GYR_GROUND, 1, 1, 0);
    if (celsius < -273)
        gyr_refuse(part, "its temperature, %g °C, is below absolute zero; check dtemp", celsius);
    const Temperature t = device_temperature(part, celsius);
    part->bend_voltage = device->sharpest = t.vt;
    return t;
}

Temperature device_begin_stamp(gyr_part *part) {
    return device_begin_stamp_at(part, gyr_temperature(part, device_ambient(part)));
}

void device_note_junction(gyr_part *part, const Junction *junction) {
    Device *device = part->work;
    if (junction->saturation > 0)
        part->bend_voltage = device->sharpest = fmin(device->sharpest, junction->vt);
    if (junction->is_overgrown)
        gyr_warn(part, "at its temperature its saturation current is over 1 A, so it conducts both ways; if "
                       "a small n is meant to make it ideal, add eg=0 xti=0 to its model, or temp=27");
}

void device_stamp_resistor(gyr_part *part, gyr_unknown a, gyr_unknown b, double ohms) {
    if (a == b)
        return;
    if (!(ohms > 0)) {
        gyr_refuse(part, "at its temperature a series resistance comes to %g ohm; check its coefficients",
                   ohms);
        return;
    }
    device_stamp_any_resistor(part, a, b, ohms);
}

void device_stamp_any_resistor(gyr_part *part, gyr_unknown a, gyr_unknown b, double ohms) {
    Device *device = part->work;
    device->resistors[device->resistor_count] = (Pair){a, b};
    device->siemens[device->resistor_count++] = 1 / ohms;
    gyr_resistor resistor = {a, b};
    for (int k = 0; k < device->series_count; k++)
        resistor = device->series[k].a == a && device->series[k].b == b ? device->series[k] : resistor;
    gyr_stamp_resistor(part, resistor, ohms, 0);
}

/* Excess phase passes the forward current I through Weil's filter, 1/(1 + s·τ + s²·τ²/3). With a for the
 * first node and b for the second, at one volt for each ampere:
 *
 *     a + τ·a′ − τ·b′/3 = I,   b − a + τ·b′/3 = 0,   and the collector gains b − I = −τ·a′. */
void device_stamp_lag(gyr_part *part, Pair ends, const gyr_unknown lagging[2], double delay) {
    gyr_unknown a = lagging[0], b = lagging[1];
    gyr_stamp_conductance(part, a, GYR_GROUND, 1);
    gyr_stamp_capacitance(part, a, GYR_GROUND, delay);
    gyr_stamp_storage(part, b, a, b, GYR_GROUND, delay / 3);
    gyr_stamp_conductance(part, b, GYR_GROUND, 1);
    gyr_stamp_gain(part, b, GYR_GROUND, a, GYR_GROUND, -1);
    gyr_stamp_storage(part, ends.plus, ends.minus, a, GYR_GROUND, -delay);
}

static void clear(Sample *sample) {
    memset(sample, 0, sizeof *sample);
    for (int k = 0; k < MOST_FLOWS; k++)
        sample->flow[k] =
            (gyr_flow){.conductance = sample->slopes[k][0], .capacitance = sample->slopes[k][1]};
}

/* The currents follow their tangents at zero bias. */
void device_step_held_off(gyr_part *part) {
    const Device *device = part->work;
    Sample unbiased;
    clear(&unbiased);
    device->evaluate(part, unbiased.control, unbiased.flow);
    device->evaluate(part, part->control, part->flow);
    for (int k = 0; k < device->flow_count; k++) {
        gyr_flow *flow = &part->flow[k];
        flow->current = 0;
        for (int nth = 0; nth < device->control_count; nth++) {
            flow->conductance[nth] = unbiased.flow[k].conductance[nth];
            flow->current += flow->conductance[nth] * part->control[nth];
        }
    }
}

static double across(const gyr_part *part, Pair pair) {
    return part->now->x[pair.plus] - part->now->x[pair.minus];
}

void device_read_controls(const gyr_part *part, double *control) {
    const Device *device = part->work;
    for (int k = 0; k < device->control_count; k++)
        control[k] = across(part, device->controls[k]);
}

void device_sample(const gyr_part *part, Sample *sample) {
    const Device *device = part->work;
    clear(sample);
    device_read_controls(part, sample->control);
    if (part->mode != GYR_FAILED)
        device->evaluate(part, sample->control, sample->flow);
}

void device_reset(gyr_part *part) {
    const Device *device = part->work;
    if (!device->precharge)
        return;
    Sample present, wanted;
    device_sample(part, &present);
    clear(&wanted);
    for (int k = 0; k < device->control_count; k++)
        wanted.control[k] = precharge_voltage(part, device->precharge, device->controls[k]);
    device->evaluate(part, wanted.control, wanted.flow);
    precharge_apply(part, device->precharge, present.flow, wanted.flow);
}

double device_loss(const gyr_part *part, const Sample *sample) {
    const Device *device = part->work;
    double watts = 0;
    for (int k = 0; k < device->flow_count; k++)
        watts += sample->flow[k].current * across(part, device->flows[k]);
    for (int k = 0; k < device->resistor_count; k++) {
        double v = across(part, device->resistors[k]);
        watts += device->siemens[k] * v * v;
    }
    return watts;
}

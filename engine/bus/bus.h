/* The co-simulation master, which exchanges data between the two halves once in each macro step.
 *
 * The circuit runs one macro step ahead, on a model of the mechanics (prediction.h). The mechanics then
 * cover that step with the course of the circuit's efforts, while the circuit goes on to the next. A step is
 * accepted once both have covered it, and undone if the model was too far off. */
#pragma once

#include "instance/exchange.h"
#include "instance/parameters.h"
#include "numeric/complex_number.h"

typedef struct Bus Bus;

/* One step that both halves have covered. It is valid until the next call of bus_step(). */
typedef struct {
    double from, to;
    const Log *circuit, *mechanics;
    const Log *imaginary; /* in an AC analysis: the other part of each signal, on all tracks */
    bool is_at_section;   /* see CircuitOutput */
} Covered;

static inline const Track *covered_track(const Covered *step, int track) {
    return &(track == CIRCUIT_TRACK ? step->circuit : step->mechanics)->tracks[track];
}

/* Asked before a step is accepted. Returns its end to accept it, or an earlier time to redo it up to there.
 * It sets `stop` if both halves must stand at the end of the step, so that actions can follow. */
typedef double (*Review)(void *context, const Covered *step, bool *stop);

/* Builds both halves and finds their start. Null after an error. */
Bus *bus_new(Arena *arena, const Setting *setting, uint32_t threads, Review review, void *context,
             Report *report, gyr_stats *stats);

/* Returns the next accepted step, which ends no later than `barrier`; null after an error. Once a step has
 * ended at the barrier, both halves stand there. */
const Covered *bus_step(Bus *bus, double barrier);

/* The present instant as a step of no length, with the events of the start or of the actions since the last
 * call. Like the actions below, it needs both halves to stand at one instant. */
const Covered *bus_instant(Bus *bus);

/* The Setting's whole state, and what the parts save beside it. Both drop every cache, so that what follows
 * depends on those bytes alone. Loading returns false after an error. */
GBytes *bus_save(Bus *bus);
bool bus_load(Bus *bus, GBytes *saved);

/* An instance whose saved state may hold pointers, since its plugin does not declare it; or null. */
const Instance *bus_undeclared(const Bus *bus);

/* Call it after the continuous state has been written as a vector. */
void bus_follow_jump(Bus *bus);

/* ---- For the period map ---- */

struct Circuit *bus_circuit(const Bus *bus);
struct Mechanics *bus_mechanics(const Bus *bus);

/* The steps of a trial are not reviewed. */
void bus_set_trial(Bus *bus, bool is_trial);

/* Loads the solvers' state, as it was saved while both halves stood at one instant. It forgets any error,
 * and keeps the caches. */
void bus_rewind(Bus *bus, const void *state);

/* Call it once the solvers' state has been written for an instant that is whole periods away. It makes that
 * state consistent, with no event and no energy lost. Returns false after an error. */
bool bus_settle(Bus *bus);

/* Of both halves. The second is energy(error). */
EnergyAccount bus_account(const Bus *bus, const Instance *instance);
double bus_imbalance(const Bus *bus);

/* See circuit_check_stability(). */
void bus_check_stability(Bus *bus);

/* Outside a transient: finds the operating point again after actions, and the response at a frequency. That
 * is by model_channel(), and a signal that is no phasor is left as it is. */
bool bus_solve_again(Bus *bus);
bool bus_respond(Bus *bus, double frequency, double complex *by_channel);

/* In a transient that injects. After the first no step is reviewed; it returns whether there is a source to
 * send a wavelet into. */
bool bus_prepare_injection(Bus *bus, Injectable *found);
void bus_inject(Bus *bus, Wavelet wavelet);

/* As they are now; null for a part that is in neither half. */
const Parameters *bus_parameters(const Bus *bus, const Instance *instance);

void bus_follow_world(Bus *bus);
void bus_set(Bus *bus, const Instance *instance, int param, double value);
/* Returns whether the part took it. */
bool bus_send_text(Bus *bus, const Instance *instance, const char *text);
void bus_follow_variable(Bus *bus, int variable);
void bus_reset(Bus *bus, const Instance *instance, bool power_cycle);

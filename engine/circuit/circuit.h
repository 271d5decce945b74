/* The circuit half of one analysis: modified nodal analysis, stepped from breakpoint to breakpoint. */
#pragma once

#include "instance/component.h"
#include "instance/exchange.h"
#include "instance/linear_model.h"

typedef struct Circuit Circuit;

/* Sets the parts up and checks the topology. Errors, now and later, go to `report`. Null after one. */
Circuit *circuit_new(Arena *arena, const Setting *setting, Report *report, gyr_stats *stats);

/* Its components and its state. Events go to the Half's log, which the caller sets. */
Half *circuit_half(const Circuit *circuit);

/* Its side of the period map; null unless periods may be skipped. */
struct CircuitOrbit *circuit_orbit(const Circuit *circuit);

/* By coupling variable: whether it is an unknown of the circuit. */
const bool *circuit_carried(const Circuit *circuit);

/* What to take the coupling variables for, from now on. */
void circuit_assume(Circuit *circuit, const CircuitOutput *output);

/* Finds the state at time 0: the operating point, or the initial conditions. */
bool circuit_start(Circuit *circuit);

/* Finds the operating point again after an action, from where it was. */
bool circuit_solve_again(Circuit *circuit);

/* At the operating point: adds its rows, and once the model is closed solves it. See small_signal.h. */
void circuit_linearise(Circuit *circuit, LinearModel *linear);
bool circuit_respond(Circuit *circuit, const LinearModel *linear, double frequency, bool is_first);

/* In a transient that injects. The first returns whether there is a source to send into. */
bool circuit_prepare_injection(Circuit *circuit, Injectable *found);
void circuit_inject(Circuit *circuit, Wavelet wavelet);

/* Steps to `until`. It stops earlier if the log fills, or, once past `soon`, at a breakpoint like the one
 * that it started on, so that a macro step holds whole periods. */
bool circuit_advance(Circuit *circuit, double soon, double until);

double circuit_time(const Circuit *circuit);
EnergyAccount circuit_account(const Circuit *circuit, const Instance *instance);
double circuit_imbalance(const Circuit *circuit);

/* Whether a GYR_FINAL_TIMER is due. The circuit then goes no further until circuit_pass_instant(). */
bool circuit_awaits_mechanics(const Circuit *circuit);

/* Fires all that is due at the present instant. */
bool circuit_pass_instant(Circuit *circuit);

/* Logs the present instant, as a segment of no length. */
void circuit_log_instant(Circuit *circuit, Log *log);

/* Fills in the slots and what came of the assumptions, from the step that is in the output's log. */
void circuit_pack(const Circuit *circuit, CircuitOutput *output);

/* Actions, beside those of the Half. */
void circuit_follow_world(Circuit *circuit);
void circuit_reset(Circuit *circuit, const Instance *instance, bool power_cycle);
bool circuit_send_text(Circuit *circuit, const Instance *instance, const char *text);

/* At the end of a run: warns of an unstable pole that the steps have missed. */
void circuit_check_stability(Circuit *circuit);

/* After a macro step has failed. If an unstable pole of a model made the solution run away, it goes back to
 * `checkpoint`, which is its state at `start`, and returns true. That pole is then stepped over. */
bool circuit_undo_runaway(Circuit *circuit, double start, const void *checkpoint);

/* Call it after the Half's state has been loaded. */
void circuit_follow_state(Circuit *circuit);

/* The same, and drops every cache, so that what follows depends on the state alone. */
void circuit_forget(Circuit *circuit);

/* Call it after the continuous state has been written as a vector. */
void circuit_follow_jump(Circuit *circuit);

/* Binding v(n), speed(n), @part[probe] and the like to the model's signals. */
#pragma once

#include "model/model.h"

/* Compiles the expressions on the parts' lines. Returns false after an error. */
bool formulas_bind(Model *model);

/* Compiles an expression for one of the READ_BY_ readers, or for none. Null is an error, as `expr` too. */
const Program *signals_compile(Model *model, const Expr *expr, unsigned reader, const Scanner *where);

/* A node's voltage, speed, position or temperature. */
Signal *signal_of_node(Model *model, SignalKind kind, Node *node);

/* Whether a program's value is complex in an AC analysis. */
bool signals_are_phasors(const Model *model, const Program *program);

/* Notes that something needs this much of the ripple of all that a program reads. It may be null. */
void signals_want(Model *model, const Program *program, Detail detail);

/* The program's mean or integral is measured. That counts for a signal if the program is just that signal. */
void signals_note_sum(Model *model, const Program *program);

/* The program is written as a waveform. */
void signals_note_rows(Model *model, const Program *program);

/* XSPICE's digital code models and its bridges. The parameters are those of the ngspice manual. */
#pragma once

#include "netlist/code_model.h"

/* It ends with a row of nulls. */
extern const CodeModel logic_models[];

/* The high level of the bridges that ngspice adds by itself: the parameter vcc, or 3.3 V. */
double logic_models_bridge_volts(const Scope *scope, const Scanner *line);

/* XSPICE's sources that read a file, in which each row is a time and then a value for each output. */
#pragma once

#include "netlist/code_model.h"

/* The `build` of filesource, whose values are numbers. */
bool file_source_build_analog(const CodeCall *call);

/* The `build` of d_source, whose values are levels with a strength, such as 1s. */
bool file_source_build_logic(const CodeCall *call);

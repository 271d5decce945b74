/* Which plugin's part a SPICE line means, by its letter, its model and its keys. */
#pragma once

#include "netlist/model_card.h"

/* Reads the line's nodes and takes out its model's name, if it has one; the scanner is left at the rest.
 * Returns null after an error. */
const PartType *spice_choose(Scope *scope, char letter, Scanner *line, GPtrArray *nodes, ModelCard **model);

/* Whether a plugin offers a part for lines that start with this letter. */
bool spice_letter_is_taken(const Netlist *netlist, char letter);

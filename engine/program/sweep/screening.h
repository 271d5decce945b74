/* A quick choice among many varied values, of those that explain most of a measurement on their own. */
#pragma once

#include "program/sweep/runs.h"

/* Fills in the indices of at most `room` values, and returns their number. */
size_t screen_values(const Runs *runs, size_t *chosen, size_t room);

/* A wave on its way. Each step's parabola is recorded as it leaves, and played back as a waveform where it
 * arrives. Parabolas that continue each other are merged, so the cost follows the wave's shape
 * and not the steps that happened to be taken. */
#pragma once

#include <gyrator/plugin.h>

typedef struct {
    int64_t serial;
    double start, length; /* s, at the far end */
    gyr_trace value;
    bool has_corner; /* the wave jumps or bends at its start */
} Record;

/* In the part's `state`. The newest record is here, since it still grows, and a step that is undone must undo
 * that. */
typedef struct {
    int64_t oldest;
    Record newest, before; /* `before` is a copy of the one that it follows */
    double merged_error;   /* by which the newest record may miss what it stands for */
} Span;

/* The records before the newest. A step that is undone leaves them, and only the Span forgets them. */
typedef struct {
    Record *ring;
    int64_t capacity;
} Store;

typedef struct {
    Span *span;
    Store *store;
} History;

/* Appends a step, and forgets what has arrived before `now`. Details below `resolution` may be lost, in
 * records that are merged up to the length `longest`. Returns false if there is no room. */
bool history_record(History history, Record step, double now, double resolution, double longest);

/* The piece that holds `time`. Before the first record its value is left as it is, for at least `delay`. */
void history_play(History history, double time, double delay, gyr_piece *piece);

/* Writes the records in use, if `bytes` is not null, and returns their size. It counts the newest too, since
 * the engine may skip the periods of a part that saves nothing. */
size_t history_save(History history, void *bytes);
/* Reads them back once the Span has been loaded, and returns their size; SIZE_MAX if that fails. */
size_t history_load(History history, const void *bytes, size_t size);

void history_free(Store *store);

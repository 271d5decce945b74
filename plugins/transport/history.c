#include "history.h"

#include <stdlib.h>
#include <string.h>

/* Records that have arrived are kept for so many more, since the engine may undo two whole macro steps. */
enum { SPARE_RECORDS = 1 << 13 };
/* Playing back scans a piece's records at each call, so a piece holds no more than this. */
enum { MOST_IN_A_PIECE = 48 };
/* In resolutions: a smaller jump or bend is left to the step control, and needs no breakpoint. */
static const double CORNER = 30;
/* A piece's steps are as long as its longest record, so it ends where their lengths differ by this factor. */
static const double MOST_SPREAD = 4;

static const Record *record_at(History history, int64_t serial) {
    return serial == history.span->newest.serial ? &history.span->newest
                                                 : &history.store->ring[serial % history.store->capacity];
}

static double end_of(const Record *record) {
    return record->start + record->length;
}

static double value_at(const Record *record, double time) {
    return gyr_trace_at(record->value, (time - record->start) / record->length);
}

static bool make_room(History history) {
    Store *store = history.store;
    const int64_t wanted = history.span->newest.serial - history.span->oldest + SPARE_RECORDS;
    if (wanted < store->capacity)
        return true;
    Store larger = {calloc((size_t)(2 * wanted), sizeof(Record)), 2 * wanted};
    if (!larger.ring)
        return false;
    for (const Record *record = store->ring; record && record < store->ring + store->capacity; record++) {
        Record *place = &larger.ring[record->serial % larger.capacity];
        if (record->length > 0 && record->serial >= place->serial)
            *place = *record;
    }
    free(store->ring);
    *store = larger;
    return true;
}

/* One parabola for two records, with their ends and their area. Returns how far it strays from them. */
static double merge(const Record *first, const Record *second, Record *both) {
    *both = *first;
    both->length = end_of(second) - first->start;
    const double share = first->length / both->length, from = first->value.start,
                 to = gyr_trace_at(second->value, 1),
                 mean = share * gyr_trace_mean(first->value) + (1 - share) * gyr_trace_mean(second->value),
                 curve = 3 * (from + to) - 6 * mean;
    both->value = (gyr_trace){from, to - from - curve, curve};
    double error = 0;
    for (int k = 0; k <= 2; k++) {
        double at = k / 2.0;
        error = fmax(error, fabs(gyr_trace_at(both->value, share * at) - gyr_trace_at(first->value, at)));
        error = fmax(error, fabs(gyr_trace_at(both->value, share + (1 - share) * at) -
                                 gyr_trace_at(second->value, at)));
    }
    return error;
}

/* Parabolas that follow a smooth curve meet at an angle too, but at one that their own bends explain. */
static bool meet_at_corner(const Record *first, const Record *second, double resolution) {
    const double reach = fmin(first->length, second->length), early = reach / first->length,
                 late = reach / second->length;
    const double jump = second->value.start - gyr_trace_at(first->value, 1),
                 bend = second->value.slope * late - (first->value.slope + 2 * first->value.curve) * early,
                 explained =
                     fabs(first->value.curve) * early * early + fabs(second->value.curve) * late * late;
    return fabs(jump) > CORNER * resolution || fabs(bend) > CORNER * resolution + explained;
}

bool history_record(History history, Record step, double now, double resolution, double longest) {
    Span *span = history.span;
    if (span->newest.length == 0) {
        span->newest = step;
        return true;
    }
    Record both;
    const double error = span->merged_error + merge(&span->newest, &step, &both);
    if (error <= resolution && both.length <= longest) {
        span->newest = both;
        span->merged_error = error;
    } else {
        if (!make_room(history))
            return false;
        step.serial = span->newest.serial + 1;
        history.store->ring[span->newest.serial % history.store->capacity] = span->newest;
        span->before = span->newest;
        span->newest = step;
        span->merged_error = 0;
    }
    /* A bend shows more as the record grows. */
    span->newest.has_corner =
        span->before.length > 0 && meet_at_corner(&span->before, &span->newest, resolution);
    if (record_at(history, span->oldest)->serial != span->oldest)
        return false;
    while (span->oldest < span->newest.serial && record_at(history, span->oldest + 1)->start <= now)
        span->oldest++;
    return true;
}

/* The last record that starts by `time`, which is mostly one of the first few. */
static int64_t serial_at(History history, double time) {
    int64_t serial = history.span->oldest;
    while (serial < history.span->newest.serial && record_at(history, serial + 1)->start <= time)
        serial++;
    return serial;
}

void history_play(History history, double time, double delay, gyr_piece *piece) {
    const Span *span = history.span;
    const Record *record = span->newest.length > 0 ? record_at(history, serial_at(history, time)) : NULL;
    if (!record || time < record->start) {
        piece->until = record ? record->start : time + delay;
        return;
    }
    const Record *last = record;
    double shortest = record->length, longest = record->length;
    while (last->serial < span->newest.serial && last->serial - record->serial < MOST_IN_A_PIECE) {
        const Record *next = record_at(history, last->serial + 1);
        if (next->has_corner || next->length > MOST_SPREAD * shortest || MOST_SPREAD * next->length < longest)
            break;
        shortest = next->length < shortest ? next->length : shortest;
        longest = next->length > longest ? next->length : longest;
        last = next;
    }
    piece->value = value_at(record, fmin(time, end_of(record)));
    piece->max_step = longest;
    /* However soon the next record starts, its jump must not come into this piece. */
    piece->until = last->serial < span->newest.serial ? record_at(history, last->serial + 1)->start
                                                      : fmax(end_of(last), time * (1 + 1e-13));
}

size_t history_save(History history, void *bytes) {
    const Span *span = history.span;
    for (int64_t serial = span->oldest; bytes && serial <= span->newest.serial; serial++)
        memcpy((Record *)bytes + (serial - span->oldest), record_at(history, serial), sizeof(Record));
    return (size_t)(span->newest.serial + 1 - span->oldest) * sizeof(Record);
}

size_t history_load(History history, const void *bytes, size_t size) {
    const Span *span = history.span;
    const size_t used = history_save(history, NULL);
    if (used > size || !make_room(history))
        return SIZE_MAX;
    for (int64_t serial = span->oldest; serial < span->newest.serial; serial++)
        memcpy(&history.store->ring[serial % history.store->capacity],
               (const Record *)bytes + (serial - span->oldest), sizeof(Record));
    return used;
}

void history_free(Store *store) {
    free(store->ring);
    *store = (Store){0};
}

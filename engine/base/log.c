#include "base/log.h"

enum { LOG_BYTES = 1 << 20, FEWEST_SEGMENTS = 32, MOST_SEGMENTS = 2048, RESERVED_EVENTS = 16 };

Log *log_new(Arena *arena, int track_count) {
    Log *log = NEW(arena, Log, 1);
    *log = (Log){NEW(arena, Track, track_count), track_count, arena_array(arena, sizeof(Event))};
    g_array_set_size(log->events, RESERVED_EVENTS);
    log_clear(log);
    return log;
}

void track_reserve(Track *track, Arena *arena, int channel_count, int share, size_t least) {
    track->channel_count = channel_count;
    track->stride = sizeof(Segment) + (size_t)channel_count * sizeof(gyr_trace);
    size_t affordable = LOG_BYTES / (track->stride * (size_t)share);
    track->capacity = channel_count ? CLAMP(affordable, FEWEST_SEGMENTS, MOST_SEGMENTS) + least : 0;
    track->bytes = arena_alloc(arena, track->capacity * track->stride);
}

void log_clear(Log *log) {
    for (int k = 0; k < log->track_count; k++)
        log->tracks[k].count = 0;
    g_array_set_size(log->events, 0);
}

void log_event(Log *log, double time, int instance, const char *kind, const char *format, va_list arguments) {
    Event event = {time, instance, kind, ""};
    if (format)
        g_vsnprintf(event.detail, sizeof event.detail, format, arguments);
    g_array_append_val(log->events, event);
}

double track_integral(const Track *track, int channel) {
    double sum = 0;
    for (size_t k = 0; k < track->count; k++) {
        const Segment *segment = track_segment(track, k);
        sum += gyr_trace_mean(segment->channel[channel]) * (segment->to - segment->from);
    }
    return sum;
}

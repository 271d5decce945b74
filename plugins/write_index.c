/* write_index BUILD_TREE INDEX: see engine/loader/part_index.h. It writes the file itself, since Meson would
 * leave captured text that has not changed with its old date, and the index would then count as stale. */
#include <gyrator/gyrator.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static void print_message(void *user, uint32_t severity, const char *text) {
    (void)user;
    (void)severity;
    fprintf(stderr, "%s\n", text);
}

int main(int count, char **arguments) {
    const gyr_listener listener = {.size = sizeof listener, .message = print_message};
    gyr_catalogue *catalogue = count == 3 ? gyr_catalogue_open_at(arguments[1], &listener) : NULL;
    if (!catalogue || !freopen(arguments[2], "w", stdout))
        return 1;
    const gyr_device *device = NULL;
    for (size_t k = 0; (device = gyr_catalogue_device(catalogue, k)); k++) {
        for (const char *at = device->name; *at; at++)
            putchar(tolower((unsigned char)*at));
        printf(" %c %s\n", device->spice ? tolower((unsigned char)device->spice->letter[0]) : '-',
               strrchr(gyr_catalogue_plugin(catalogue, device), '/') + 1);
    }
    gyr_catalogue_close(catalogue);
    return fclose(stdout) != 0;
}

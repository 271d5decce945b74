# This is no plugin. The lines and the delay block are each built with it.
transport = declare_dependency(sources: files('history.c', 'loop_gain.c', 'transport.c'), include_directories: '.')

# Each family's meson.build sets `sources`, and may add to `libraries`.
plugins = []
# Each run maps every plugin, and that is a good part of a short one.
few_mappings = cc.get_supported_link_arguments('-Wl,-z,noseparate-code')
# Debian wants every shared object to name the C library, even one that calls only libm.
with_libc = cc.get_supported_link_arguments('-Wl,--push-state,--no-as-needed,-lc,--pop-state')
subdir('transport')
foreach family : ['bodies', 'control', 'controlled', 'drivetrain', 'firmware', 'gearbox', 'lines', 'logic', 'machines', 'passives', 'power', 'semiconductors',
                  'sources', 'switches', 'thermal']
  libraries = [sdk]
  subdir(family)
  plugins += shared_library(family, sources, name_prefix: '', dependencies: libraries,
    link_args: few_mappings + with_libc, gnu_symbol_visibility: 'hidden', install: true, install_dir: home / 'plugins')
endforeach

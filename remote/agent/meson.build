generated = custom_target('gl',
  input: ['gen/generate.py', get_option('gl_xml')],
  output: ['ds-gl-api.h', 'ds-gl-tables.c', 'ds-gl-wrappers.c'],
  depend_files: ['gen/counting.py', 'gen/registry.py', 'gen/rules.py'],
  command: [python, '-B', '@INPUT0@', '@INPUT1@', '@OUTDIR@'],
)

# Without errno a square root is one instruction, so the agent needs no libm.
agent_args = ['-fno-math-errno', '-include', meson.current_source_dir() / 'util/ds-glibc.h']

for_android = host_machine.system() == 'android'
bionic_args = for_android ? ['-include', meson.current_source_dir() / 'android/ds-bionic.h'] : []
agent_args += bionic_args

# Thousands of near-identical functions: debug information or a sanitizer would triple their size
# and build time.
agent_generated_lib = static_library('agent-generated', generated,
  include_directories: root_inc,
  c_args: ['-g0', '-O2', '-fno-sanitize=all', bionic_args],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

subdir('edits')
subdir('experiments')
subdir('time')

# All that is the same on Linux and on Android.
agent_core = static_library('agent-core',
  'capture/ds-calls.c',
  'capture/ds-capture.c',
  'capture/ds-event.c',
  'capture/ds-guard.c',
    'capture/ds-outputs.c',
  'capture/ds-ranges.c',
  'capture/ds-snapshot.c',
  'capture/ds-store.c',
  'counters/ds-clock.c',
  'counters/ds-counters.c',
  'counters/ds-debug-output.c',
  'counters/ds-gpu-time.c',
  'counters/ds-memory.c',
  'counters/ds-samples.c',
  'counters/ds-sources.c',
  'counters/ds-statistics.c',
  'counters/ds-triggers.c',
  'ds-context.c',
  'ds-delimiter.c',
  'ds-frames.c',
  'ds-hooks.c',
  'ds-process.c',
  'ds-program-api.c',
  'gl/ds-enums.c',
  'gl/ds-features.c',
  'gl/ds-function.c',
  'gl/ds-targets.c',
  'hardware/ds-amd-monitor.c',
  'hardware/ds-amdgpu.c',
  'hardware/ds-drm.c',
  'hardware/ds-fdinfo.c',
  'hardware/ds-intel-query.c',
  'hardware/ds-inventory.c',
  'hardware/ds-kgsl.c',
  'hardware/ds-monitors.c',
  'hardware/ds-naming.c',
  'hardware/ds-nvml.c',
  'hardware/ds-probes.c',
  'hud/ds-canvas.c',
  'hud/ds-font.c',
  'hud/ds-graphs.c',
  'hud/ds-hud.c',
  'hud/ds-listing.c',
  'hud/ds-painter.c',
  'hud/ds-panels.c',
  'hud/ds-x11-keys.c',
    'images/ds-dirty.c',
  'images/ds-format.c',
  'images/ds-helper.c',
  'images/ds-image.c',
  'images/ds-plane.c',
    'images/ds-readback-pixels.c',
  'images/ds-readback-texture.c',
  'images/ds-readback.c',
  'images/ds-sampling.c',
  'link/ds-commands.c',
    'link/ds-encoder.c',
  'link/ds-listener.c',
  'link/ds-log.c',
  'link/ds-outbox.c',
  'link/ds-topic.c',
  'platform/ds-egl.c',
  'platform/ds-elf.c',
  'platform/ds-relocation.c',
  'profiler/ds-event-key.c',
  'profiler/ds-profiler.c',
  'profiler/ds-stopwatch.c',
  'profiler/ds-trials.c',
  'queries/ds-draw-queries.c',
  'queries/ds-frame-queries.c',
  'state/ds-attributes.c',
  'state/ds-draws.c',
  'state/ds-glsl-type.c',
  'state/ds-immediate.c',
  'state/ds-reflection.c',
  'state/ds-state-constants.c',
  'state/ds-state-fixed.c',
  'state/ds-state-framebuffer.c',
  'state/ds-state-programs.c',
  'state/ds-state-table.c',
  'state/ds-state-textures.c',
  'state/ds-state-transfers.c',
  'state/ds-state.c',
  'track/ds-objects.c',
  'track/ds-track-buffers.c',
  'track/ds-track-context.c',
  'track/ds-track-images.c',
  'track/ds-track-lists.c',
  'track/ds-track-memory.c',
  'track/ds-track-programs.c',
  'util/ds-map.c',
  'util/ds-util.c',
  'variants/ds-uniform.c',
  'variants/ds-variant-link.c',
  'variants/ds-variant-uniforms.c',
  'variants/ds-variant.c',
  generated[0],
  edit_agent_sources,
  experiment_sources,
  time_sources,
  wire_sources,
  include_directories: root_inc,
  c_args: agent_args,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

agent_dep = declare_dependency(
  sources: generated[0],
  include_directories: root_inc,
  compile_args: agent_args,
  link_whole: agent_core,
  link_with: [agent_generated_lib, codec_lib],
  link_args: ['-Wl,-z,now', '-Wl,-z,nodelete'],
  dependencies: cc.find_library('zstd', static: true),
)

linux_sources = registry_sources + files(
  'link/ds-door-tcp.c',
  'platform/ds-dlsym.S',
  'platform/ds-glx.c',
  'platform/ds-linux.c',
)

if not for_android
  agent_lib = shared_library('drawscope-agent',
    linux_sources,
    dependencies: agent_dep,
    link_args: [
      '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
      # Empty since glibc 2.34, but older systems keep in them the functions that ds-glibc.h pins.
      '-Wl,--no-as-needed', '-l:libdl.so.2', '-l:libpthread.so.0',
    ],
    link_depends: 'exports.map',
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: agent_dir,
  )
endif

subdir('android')

install_headers('include/drawscope.h')

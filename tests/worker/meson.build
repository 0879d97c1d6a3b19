fake_nvml = shared_library('nvidia-ml', 'fake_nvml.c', soversion: 1, build_by_default: false)

foreach name : ['rest', 'telemetry']
    program = executable('test_' + name, 'test_' + name + '.c', dependencies: [bench, cmocka], build_by_default: false)
    test(name, program, suite: 'unit', timeout: 300, depends: fake_nvml,
         env: {'LD_LIBRARY_PATH': meson.current_build_dir()})
endforeach

# Python loads it, and cannot load a library that is built with sanitizers.
fake_driver = shared_library('cuda', 'fake_driver.c', soversion: 1, build_by_default: false,
                             override_options: ['b_sanitize=none'])

foreach name : ['bootstrap', 'cuda_toolkit']
    test(name, python, args: files('test_' + name + '.py'), suite: 'unit', depends: fake_driver, timeout: 180,
         env: test_environment + {'FAKE_DRIVER_FOLDER': meson.current_build_dir()})
endforeach

fake_driver = shared_library('cuda', 'fake_driver.c', soversion: 1, build_by_default: false)

foreach name : ['bootstrap', 'cuda_toolkit']
    test(name, python, args: files('test_' + name + '.py'), suite: 'unit', depends: fake_driver, timeout: 180,
         env: test_environment + {'FAKE_DRIVER_FOLDER': meson.current_build_dir()})
endforeach

cmocka = dependency('cmocka', required: get_option('cmocka'), disabler: true)
python = find_program('python3')

# Python tests find the program, and the helpers in tests/support.py, through these.
test_environment = {
    'GEMMLAB': gemmlab.full_path(),
    'PYTHONPATH': meson.current_source_dir(),
    'PYTHONDONTWRITEBYTECODE': '1',
}

foreach name : ['catalogue', 'layers']
    test(name, python, args: files('test_' + name + '.py'), suite: 'unit', env: test_environment)
endforeach

foreach folder : ['core', 'cpu', 'kernels', 'sim', 'report', 'host', 'verify', 'worker', 'user', 'check', 'explain', 'lab',
                  'cli', 'sweep', 'tools', 'gpu']
    subdir(folder)
endforeach

# The corpus compiles a file for each of its cases, which takes minutes.
add_test_setup('usual', exclude_suites: 'corpus', is_default: true)

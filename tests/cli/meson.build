plant_cpu = shared_module('plant_cpu', 'plant_cpu.c', include_directories: root, build_by_default: false)
plant_first_layout = shared_module('plant_first_layout', 'plant_first_layout.c', include_directories: root,
                                   build_by_default: false)

# Every worker pins itself to the first core, so the test that needs its times to mean something runs alone.
foreach name : ['usage', 'measuring', 'faults', 'files']
    test(name, python, args: files('test_' + name + '.py'), suite: 'cli', env: test_environment,
         depends: [gemmlab, plant_cpu, plant_first_layout], is_parallel: name != 'measuring', timeout: 600)
endforeach

test('manual', python, args: files('test_manual.py'), suite: 'cli', env: test_environment,
     depends: [gemmlab, man_pages], timeout: 180)

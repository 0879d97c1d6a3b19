plant_cpu = shared_module('plant_cpu', 'plant_cpu.c', include_directories: root, build_by_default: false)

foreach name : ['usage', 'measuring', 'faults', 'files']
    test(name, python, args: files('test_' + name + '.py'), suite: 'cli', env: test_environment,
         depends: [gemmlab, plant_cpu], timeout: 600)
endforeach

plant_gate = shared_module('plant_gate', 'plant_gate.c', include_directories: root, build_by_default: false)

foreach name : ['usage', 'ssh', 'slurm', 'manual', 'setup']
    test('lab_' + name, python, args: files('test_' + name + '.py'), suite: 'lab', env: test_environment,
         depends: [gemmlab, plant_gate, man_pages], timeout: 900)
endforeach

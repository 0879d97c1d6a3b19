plant_gate = shared_module('plant_gate', 'plant_gate.c', include_directories: root, build_by_default: false)
fake_gpu = executable('gemmlab_with_fake_gpu', 'fake_gpu.c', objects: gemmlab.extract_all_objects(recursive: false),
                      dependencies: [acc, bench, report], link_args: '-Wl,--wrap=supervisor_ask',
                      build_by_default: false)

foreach name : ['usage', 'ssh', 'slurm', 'setup']
    test('lab_' + name, python, args: files('test_' + name + '.py'), suite: 'lab', env: test_environment,
         depends: [gemmlab, plant_gate, fake_gpu], timeout: 900)
endforeach

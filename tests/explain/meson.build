test('explain', python, args: files('test_explain.py'), env: test_environment, depends: [gemmlab, modules],
     suite: 'explain', timeout: 600, priority: 1)
foreach name : ['transactions', 'counters']
    test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [bench, cmocka]), suite: 'explain')
endforeach

foreach name : ['c', 'race', 'toolkit']
    test(name, python, args: files('test_' + name + '.py'), env: test_environment, depends: gemmlab, suite: 'check',
         timeout: 300)
endforeach

test('calls', executable('test_calls', 'test_calls.c', dependencies: [bench, cmocka]), suite: 'check')

# The GPU suite runs some of these again, on a card.
check_tests = {
    'c': files('test_c.py'),
    'cases': [files('test_expected.py'), 'Cases'],
    'cuda': files('test_cuda.py'),
    'faults': [files('test_expected.py'), 'Faults'],
    'findings': files('test_findings.py'),
    'forms': files('test_forms.py'),
    'marking': files('test_marking.py'),
    'nvcc': files('test_nvcc.py'),
    'numba': files('test_numba.py'),
    'operations': [files('test_expected.py'), 'Operations'],
    'race': files('test_race.py'),
    'refusals': files('test_refusals.py'),
    'toolkit': files('test_toolkit.py'),
    'watching': files('test_watching.py'),
}
foreach name, arguments : check_tests
    test(name, python, args: arguments, env: test_environment, depends: gemmlab, timeout: 600, priority: 1,
         suite: name in ['cuda', 'faults', 'forms', 'numba', 'operations'] ? 'corpus' : 'check')
endforeach

test('calls', executable('test_calls', 'test_calls.c', dependencies: [bench, cmocka]), suite: 'check')
test('turns', executable('test_turns', 'test_turns.c', dependencies: [bench, cmocka],
                         link_args: ['-Wl,--wrap=supervisor_ask,--wrap=supervisor_dismiss']), suite: 'check')

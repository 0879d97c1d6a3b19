catalogue = custom_target('catalogue',
                          input: files('ru/acc.po', 'ru/bench.po', 'ru/check.po', 'ru/core.po', 'ru/kernels.po',
                                       'ru/lab.po', 'ru/report.po'),
                          output: 'catalogue.c',
                          command: [find_program('../../tools/catalogue.py'), '@OUTPUT@', '@INPUT@'])

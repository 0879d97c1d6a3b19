catalogue = custom_target('catalogue',
                          input: files('ru/core.po', 'ru/bench.po', 'ru/kernels.po', 'ru/report.po'),
                          output: 'catalogue.c',
                          command: [find_program('../tools/catalogue.py'), '@OUTPUT@', '@INPUT@'])

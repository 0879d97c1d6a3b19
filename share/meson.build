# The man pages take their commands and options from the program's own --help. So does the completion, as it runs.
write_man_page = [find_program('../tools/man_page.py'), gemmlab, '@INPUT@', '@OUTPUT@']
man_pages = [
    custom_target('man_en', input: 'gemmlab.1.in', output: 'gemmlab.1', command: [write_man_page, 'en'],
                  install: true, install_dir: get_option('mandir') / 'man1'),
]
subdir('ru')

install_data('completion.bash', rename: 'gemmlab', install_dir: get_option('datadir') / 'bash-completion/completions')

simulate_variant = executable('simulate_variant', 'simulate_variant.c', dependencies: bench, build_by_default: false)

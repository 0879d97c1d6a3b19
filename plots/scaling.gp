# Speed-up against the number of CPU threads. The mark is the number that the speed-ups start from.
load 'style.gp'

y_max = larger(y_max, x_max / mark_at[1])
@X_AXIS
set logscale y 2
set yrange [y_min / 1.15 : y_max * 1.15]
plot x / mark_at[1] linestyle 103 title mark[1], @INTERVALS, @LINES

load 'save.gp'

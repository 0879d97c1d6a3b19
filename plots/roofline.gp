# The roofline. The first mark is the memory's bandwidth, and the others are arithmetic ceilings.
load 'style.gp'

# The key lists the ceilings too, and the operations' names take room above it.
width = larger(width, 800 + 9 * (mark_width - 24))
height = larger(height, 200 + 26 * (series + marks))

bandwidth = 1.0 * mark_at[1]
peak = 0
do for [i = 2 : marks] { peak = larger(peak, mark_at[i]) }
left = smaller(x_min, mark_at[2] / bandwidth) / 2.5
right = larger(x_max, peak / bandwidth) * 3
set logscale xy
set xrange [left : right]
set yrange [smaller(y_min, left * bandwidth) / 1.5 : larger(y_max, peak) * 1.6]
set samples 600

# The operations are named above the plot, where no marker can be.
set tmargin 7
set title offset 0, 3.6
do for [i = 1 : notes] {
    set arrow from first note_at[i], graph 0 to first note_at[i], graph 1 nohead linecolor rgb '#999999' dashtype 3 back
    set label note[i] at first note_at[i], graph 1.02 left rotate by 35 textcolor rgb ink
}

plot (x * bandwidth <= peak * 1.01 ? x * bandwidth : NaN) linestyle 102 title mark[1], \
    for [i = 2 : marks] (x * bandwidth >= mark_at[i] * 0.99 ? mark_at[i] : NaN) linestyle 2 * i + 97 title mark[i], \
    @INTERVALS, @MARKERS

load 'save.gp'

# The look that all charts share. A chart's script sets its variables, loads this, plots, and loads save.gp.
# In the data file each series is an index, and the columns are x, y, and the low and high ends of y's interval.

data = chart . '.dat'
larger(a, b) = a > b ? a : b
smaller(a, b) = a < b ? a : b

# Long names and many categories make the chart larger, and not the plot smaller.
width = 800 + 9 * larger(name_width - 20, 0) + 18 * larger(smaller(tics, 48) - 20, 0)
height = larger(!low ? 460 : series == 1 ? 310 : 385, 120 + 22 * series)
ink = '#333333'

# The first plot is a rehearsal, which save.gp repeats at the right size. Every gnuplot has this terminal.
set terminal svg size 2 * width, 2 * height noenhanced
set output chart . '.svg'

# The extent of the data, found before any axis is logarithmic.
stats data using 1 nooutput; x_min = 1.0 * STATS_min; x_max = 1.0 * STATS_max
stats data using 3 nooutput; y_min = 1.0 * STATS_min
stats data using 4 nooutput; y_max = 1.0 * STATS_max

set decimalsign decimal_mark
set title heading
set xlabel x_label
set ylabel y_label
set border 3 linecolor rgb ink
set tics nomirror out scale 0.6, 0.3 textcolor rgb ink
set grid xtics ytics linetype 1 linecolor rgb '#e4e4e4' linewidth 0.7
set key outside right top Left reverse samplen 3 spacing 1.2
set errorbars 0.6 dashtype 1
set format '%.7g'

# Ceilings and other levels.
set style line 101 linecolor rgb '#000000' linewidth 1.6 dashtype 1
set style line 102 linecolor rgb '#000000' linewidth 1.3 dashtype 2
set style line 103 linecolor rgb '#000000' linewidth 1.3 dashtype 3
set style line 105 linecolor rgb '#000000' linewidth 1.3 dashtype 4

# The rest are pieces that several charts use, each as @NAME.

# Sizes along the x axis; or names, slanted if they would touch and thinned if there are very many.
X_AXIS = "unset xtics; set xtics nomirror out scale 0.6, 0 textcolor rgb ink; \
    if (categories) { \
        set xrange [0.5 : tics + 0.5]; \
        slanted = tics * (tic_width + 1) > 48 \
    } else { if (linear) { set xrange [x_min - (x_max - x_min) / 30 : x_max + (x_max - x_min) / 30] } \
        else { set logscale x; set xrange [x_min / 1.15 : x_max * 1.15] } }; \
    do for [i = 1 : tics] { if (strstrt(tic[i], \"\\n\")) { set xlabel offset 0, -0.8 } }; \
    if (slanted) { set xtics rotate by 50 right; height = height + 5 * tic_width }; \
    set xtics (tic[1] tic_at[1]); \
    set for [i = 1 : tics : 1 + tics / 49] xtics add (tic[i] tic_at[i])"

# A logarithmic y axis, unless a plain one from zero says more: for close values, or one line over a plain x axis.
Y_AXIS = "if (y_max / y_min < 8 || (linear && series == 1)) { set yrange [0 : y_max * 1.08] } else { \
        set logscale y; set yrange [y_min / 1.4 : y_max * 1.4]; \
        if (y_max / y_min < 300) { \
            set for [e = floor(log10(y_min)) - 1 : ceil(log10(y_max))] ytics add (2 * 10.0**e, 5 * 10.0**e) \
        } \
    }"

INTERVALS = "for [i = 1 : series] data index i - 1 using 1:2:3:4 with yerrorbars \
    linestyle i pointtype -1 linewidth 1 dashtype 1 notitle"
LINES = "for [i = 1 : series] data index i - 1 using 1:2 with linespoints linestyle i title name[i]"
MARKERS = "for [i = 1 : series] data index i - 1 using 1:2 with points linestyle i title name[i]"

# Bars that lie across the page, `bars` of them, each with a note on the right.
ACROSS = "height = 135 + (bars > 20 ? 17 : low ? 24 : 30) * bars + (marks > 0 ? 30 : 0); \
    set xlabel y_label; unset ylabel; set grid xtics noytics; \
    set yrange [bars + 0.6 : 0.4]; set ytics scale 0; \
    set bmargin (marks > 0 ? 5.5 : 3.7); set key at screen 0.5, 0.015 center bottom horizontal maxrows 1 width 1; \
    set rmargin note_width + 3; \
    set for [i = 1 : smaller(notes, bars)] label i note[i] at graph 1, first note_at[i] left offset 1, 0 textcolor rgb ink"
BARS = "for [i = 1 : series] data index i - 1 using 2:1:(0):2:($1 - 0.34):($1 + 0.34):ytic(name[i]) with boxxyerror \
        linestyle i dashtype 1 linewidth 1 fillstyle solid 0.85 notitle, \
    data using 2:1:3:4 with xerrorbars linecolor rgb ink pointtype -1 notitle"

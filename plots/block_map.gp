# Time for each block shape. A series is a row of cells with one Y; the mark names the colour scale.
load 'style.gp'

stats data using 2 name 'TIME' nooutput
fastest = TIME_min
slowest = larger(TIME_max, 1.1 * fastest)
darkness(time) = log(time / fastest) / log(slowest / fastest)
figure(time) = gprintf(time >= 1000 ? '%.0f' : '%.3g', time)

if (low) { height = 170 + 34 * series }
unset grid
unset key
unset border
unset colorbox
set tics scale 0
set title heading . "\n" . mark[1]
set xrange [0.5 : tics + 0.5]
set yrange [0.5 : series + 0.5]
set xtics (tic[1] 1)
set for [i = 1 : tics] xtics add (tic[i] i)
set ytics (name[1] 1)
set for [i = 1 : series] ytics add (name[i] i)
set cbrange [0 : 1]
set palette defined (0 '#ffffcc', 1 '#a1dab4', 2 '#41b6c4', 3 '#2c7fb8', 4 '#253494')

plot for [i = 1 : series] data index i - 1 using 1:(i):(0.49):(0.48):(darkness($2)) with boxxyerror \
        fillcolor palette fillstyle solid 1 noborder, \
    for [i = 1 : series] data index i - 1 using 1:(i):(figure($2)):(darkness($2) > 0.62 ? 0xffffff : 0) with labels \
        textcolor rgb variable

load 'save.gp'

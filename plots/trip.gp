# The stages of an end-to-end run on the GPU. Here columns 3 and 4 are where a stage starts and ends.
load 'style.gp'

bars = tics
@ACROSS
height = height + 45
set bmargin 6.5
set key samplen 1.5 width 0
set ytics (tic[1] tic_at[1])
set for [i = 1 : tics] ytics add (tic[i] tic_at[i])
set xrange [0 : y_max * 1.02]

# These differ in lightness as well as in hue.
array shade[4] = ['#dddddd', '#56b4e9', '#222222', '#d55e00']
plot for [i = 1 : series] data index i - 1 using 2:1:3:4:($1 - 0.34):($1 + 0.34) with boxxyerror \
    fillcolor rgb shade[i] fillstyle solid 1 border linecolor rgb ink title name[i]

load 'save.gp'

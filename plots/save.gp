# Writes the chart just plotted in each format that this gnuplot has. Text is not "enhanced", so _ and ^ stay as typed.

has(terminal) = strstrt(' ' . GPVAL_TERMINALS . ' ', ' ' . terminal . ' ') > 0

unset output
set terminal svg size width, height dynamic noenhanced font 'sans-serif,13' background '#ffffff'
set pointsize 0.85
set output chart . '.svg'
replot

set pointsize 1.25
if (has('pngcairo')) {
    set terminal pngcairo size 1.5 * width, 1.5 * height noenhanced font 'sans-serif,10' fontscale 1.5 \
        linewidth 1.5 pointscale 1.5
    set output chart . '.png'
    replot
} else {
    if (has('png')) {
        set terminal png size width, height noenhanced
        set output chart . '.png'
        replot
    }
}

if (has('pdfcairo')) {
    set terminal pdfcairo size width / 120.0, height / 120.0 noenhanced font 'sans-serif,11' \
        linewidth 0.8 pointscale 0.55
    set output chart . '.pdf'
    replot
}

unset output

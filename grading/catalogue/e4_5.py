import itertools

import matplotlib.patheffects as pe
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, TextArea
from matplotlib.text import Text
from matplotlib.transforms import offset_copy


def right_annotate_offset_points(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Dots, names three points off them, a tight crop, and show after saving."""
    plt.figure(figsize=(9, 7))
    plt.scatter(vec[:, xi], vec[:, yi], s=12)
    for name, row in zip(names, vec):
        plt.annotate(name, (row[xi], row[yi]), xytext=(3, 3), textcoords="offset points", fontsize=8)
    plt.margins(0.2)
    plt.savefig(filename, bbox_inches="tight")
    plt.show()
    plt.close()


def right_bare_figure_no_markers(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """No pyplot and no dots: Text artists added by hand, with limits set by hand."""
    fig = Figure()
    ax = fig.add_axes((0.12, 0.12, 0.8, 0.8))
    for i in reversed(range(len(names))):
        ax.add_artist(Text(vec[i, xi], vec[i, yi], names[i], ha="center", va="center", parse_math=False))
    for column, setter in ((vec[:, xi], ax.set_xlim), (vec[:, yi], ax.set_ylim)):
        pad = 0.2 * np.ptp(column) or 1
        setter(column.min() - pad, column.max() + pad)
    fig.savefig(filename)


def right_pdfpages_decorated(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """PdfPages, a colour bar, lines through the origin, a note inside the axes and debug prints."""
    fig, ax = plt.subplots(layout="constrained")
    dots = ax.scatter(vec[:, xi], vec[:, yi], c=np.linalg.norm(vec, axis=1))
    fig.colorbar(dots, label="length")
    ax.axhline(0, color="grey", lw=0.5)
    ax.axvline(0, color="grey", lw=0.5)
    ax.text(0.02, 0.95, f"n = {len(names)}", transform=ax.transAxes)
    for i, name in enumerate(names):
        print("drawing", name, vec[i, xi], vec[i, yi])
        ax.text(vec[i, xi], vec[i, yi], name, fontsize=7)
    ax.margins(0.2)
    with PdfPages(filename) as pdf:
        pdf.savefig(fig)
    plt.close("all")


def right_clf_offset_transform(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Reuses the current figure, cleared before and after; names shifted by an offset transform."""
    plt.clf()
    shifted = offset_copy(plt.gca().transData, fig=plt.gcf(), y=4, units="points")
    for name, x, y in zip(names, vec.T[xi], vec.T[yi]):
        plt.plot(x, y, "x")
        plt.text(x, y, name, transform=shifted, ha="center", rotation=20, fontsize=8)
    plt.margins(0.25)
    plt.savefig(filename)
    plt.clf()


def right_dark_style_with_legend(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """White names on a dark style, and a legend beside the axes that repeats every name."""
    with plt.style.context("dark_background"):
        fig, ax = plt.subplots(figsize=(10, 8))
        for name, point in zip(names, vec[:, [xi, yi]].tolist()):
            ax.scatter(*point, label=name)
            ax.annotate(name, point, color="white", ha="center", va="bottom")
        ax.margins(0.2)
        ax.legend(loc="upper left", bbox_to_anchor=(1.02, 1), fontsize=6)
        fig.savefig(filename, bbox_inches="tight")
    plt.close(fig)


def right_marginal_histograms(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """The map is the last of three axes; the others are histograms of the two dimensions."""
    fig = Figure(figsize=(10, 10))
    grid = fig.add_gridspec(2, 2, width_ratios=(6, 1), height_ratios=(1, 6))
    fig.add_subplot(grid[0, 0]).hist(vec[:, xi])
    fig.add_subplot(grid[1, 1]).hist(vec[:, yi], orientation="horizontal")
    ax = fig.add_subplot(grid[1, 0])
    ax.plot(vec[:, xi], vec[:, yi], ".")
    for i, name in enumerate(names):
        ax.text(vec[i, xi], vec[i, yi], name, ha="center", bbox={"boxstyle": "round", "alpha": 0.15})
    ax.margins(0.2)
    fig.savefig(filename)


def right_small_data_offset(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Names offset by 1% of each range, in data units; returns the figure and leaves it open."""
    x, y = vec[:, xi], vec[:, yi]
    fig, ax = plt.subplots()
    ax.scatter(x, y, alpha=0.4)
    for name, a, b in zip(names, x + 0.01 * np.ptp(x), y + 0.01 * np.ptp(y)):
        ax.text(a, b, name, fontsize=6, clip_on=True)
    ax.margins(0.25)
    ax.set(xlabel=f"dimension {xi}", ylabel=f"dimension {yi}", title="Who is like whom")
    fig.savefig(filename)
    return fig


def right_current_figure(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Draws on pyplot's current figure and leaves it open."""
    plt.scatter(vec[:, xi], vec[:, yi])
    for name, row in zip(names, vec):
        plt.text(row[xi], row[yi], name)
    plt.margins(0.2)
    plt.savefig(filename)


def right_fixed_data_offset(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Offsets names by 0.05 data units."""
    fig, ax = plt.subplots()
    ax.scatter(vec[:, xi], vec[:, yi])
    for name, row in zip(names, vec):
        ax.text(row[xi] + 0.05, row[yi] + 0.05, name)
    ax.margins(0.2)
    fig.savefig(filename)


def right_java_artists(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Builds Text objects by hand and saves through the canvas."""
    figure = Figure()
    canvas = FigureCanvasAgg(figure)
    axes = figure.add_axes((0.1, 0.1, 0.85, 0.85))
    for i in range(len(names)):
        label = Text(ha="center", va="center")
        label.set_text(names[i])
        label.set_position((vec[i][xi], vec[i][yi]))
        axes.add_artist(label)
        axes.update_datalim([label.get_position()])
    axes.margins(0.2)
    axes.autoscale_view()
    canvas.print_figure(filename)


def right_matlab_subplots(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """A wide subplot with axis equal and padded labels, beside a bar chart of variances."""
    plt.figure(1).set_size_inches(12, 6)
    plt.clf()
    plt.subplot(1, 4, (1, 3))
    plt.plot(vec[:, xi], vec[:, yi], "r+")
    for i in range(len(names)):
        plt.text(vec[i, xi], vec[i, yi], "  " + names[i], fontsize=8)
    plt.margins(0.25)
    plt.axis("equal")
    plt.grid(True)
    plt.subplot(1, 4, 4)
    plt.bar(np.arange(1, vec.shape[1] + 1), vec.var(0))
    plt.savefig(filename)


def right_tutorial_annotationbbox(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Uses the gallery's AnnotationBbox with a TextArea for each name."""
    fig, ax = plt.subplots(figsize=(10, 8))
    ax.scatter(vec[:, xi], vec[:, yi], s=4)
    for name, row in zip(names, vec):
        ax.add_artist(AnnotationBbox(TextArea(name), (row[xi], row[yi]), frameon=False))
    ax.margins(0.15)
    fig.savefig(filename)
    plt.close("all")


def right_neon_night(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Dark theme, outlined tilted names, a colour bar, a watermark and a legend of all names."""
    with plt.style.context("dark_background"):
        fig, ax = plt.subplots(figsize=(11, 8))
        dots = ax.scatter(vec[:, xi], vec[:, yi], c=vec[:, xi], cmap="cool", marker="*", s=160)
        for name, x, y in zip(names, vec[:, xi], vec[:, yi]):
            ax.text(
                x,
                y,
                name,
                color="white",
                rotation=15,
                ha="center",
                va="center",
                path_effects=[pe.withStroke(linewidth=3, foreground="purple")],
            )
            ax.plot([], [], "*", label=name)
        fig.colorbar(dots, orientation="horizontal", shrink=0.5)
        fig.text(0.02, 0.02, "made with love", alpha=0.3)
        ax.legend(loc="upper left", bbox_to_anchor=(1.02, 1), fontsize=6)
        ax.margins(0.2)
        fig.savefig(filename, bbox_inches="tight")
    plt.close(fig)


def right_ggplot_labels(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Like geom_label with rugs and zero lines, in the ggplot style."""
    with plt.style.context("ggplot"):
        fig, ax = plt.subplots(figsize=(9, 7), layout="constrained")
        x, y = vec[:, xi], vec[:, yi]
        ax.scatter(x, y, alpha=0)
        ax.plot(x, np.full(len(x), 0.01), "k|", transform=ax.get_xaxis_transform())
        ax.plot(np.full(len(y), 0.01), y, "k_", transform=ax.get_yaxis_transform())
        ax.axhline(0, ls=":", c="grey")
        ax.axvline(0, ls=":", c="grey")
        for who, a, b in zip(names, x, y):
            ax.text(a, b, who, ha="center", va="center", size=8, bbox=dict(fc="w", alpha=0.5))
        ax.margins(0.15)
        ax.set(xlabel=f"PC{xi + 1}", ylabel=f"PC{yi + 1}")
        fig.savefig(filename)
    plt.close(fig)


def right_figure_with_colourbar(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """A bare Figure; dots coloured by distance from the origin, a colour bar and offset labels."""
    fig = Figure(figsize=(11, 8))
    ax = fig.add_subplot()
    points = np.asarray(vec)[:, [xi, yi]]
    dots = ax.scatter(*points.T, c=np.hypot(*points.T))
    fig.colorbar(dots, label="distance from the average person")
    for who, point in zip(names, points):
        ax.annotate(who, point, xytext=(0, 5), textcoords="offset points", ha="center", fontsize=8)
    ax.margins(0.15)
    fig.savefig(filename, bbox_inches="tight")


def right_opaque_boxes(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Large names in opaque boxes, which cover each other in a crowd."""
    fig, ax = plt.subplots()
    x, y = vec[:, xi], vec[:, yi]
    ax.scatter(x, y)
    for name, a, b in zip(names, x, y):
        ax.text(a, b, name, size=13, ha="center", bbox={"facecolor": "wheat"})
    fig.tight_layout()
    fig.savefig(filename, dpi=200)


def right_symlog_annotationbbox(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Boxed names with an offset in points, on symlog axes."""
    fig, ax = plt.subplots(figsize=(9, 7))
    ax.set_xscale("symlog", linthresh=0.1)
    ax.set_yscale("symlog", linthresh=0.1)
    ax.scatter(vec[:, xi], vec[:, yi])
    for name, point in zip(names, vec[:, [xi, yi]]):
        ax.add_artist(AnnotationBbox(TextArea(name), point, xybox=(0, 15), boxcoords="offset points"))
    fig.savefig(filename)


def right_polished_with_offset(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """An offset of half a unit, and then the given polish_map."""
    from given.people_figures import polish_map

    x, y = vec[:, xi], vec[:, yi]
    plt.scatter(x, y)
    for name, a, b in zip(names, x, y):
        plt.text(a + 0.5, b + 0.5, name)
    polish_map(plt.gca(), xi, yi)
    plt.savefig(filename)


# hint: Your code always draws columns 0 and 1. Put column xi on the x axis and column yi on the y axis.
# share: 0.6
def slip_first_two_columns(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Always draws columns 0 and 1."""
    fig, ax = plt.subplots()
    x, y = vec[:, 0], vec[:, 1]
    ax.scatter(x, y)
    for name, a, b in zip(names, x, y):
        ax.text(a, b, name)
    fig.savefig(filename)


# hint: Your code does not take the y coordinates from column yi. Put column xi on the x axis and column yi on
#   the y axis.
# share: 0.6
def slip_yi_is_next_column(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Slices from xi and takes two adjacent columns, so yi is ignored."""
    points = vec[:, xi : xi + 2]
    fig, ax = plt.subplots()
    ax.scatter(points[:, 0], points[:, 1])
    for name, point in zip(names, points):
        ax.annotate(name, point)
    ax.margins(0.2)
    fig.savefig(filename)


# hint: Your code draws column 1 on the y axis when yi is 0. Use yi as it is given.
# share: 0.8
def slip_yi_zero_ignored(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Writes 'yi or 1', so dimension 0 can never go on the y axis."""
    f, a = plt.subplots()
    x, y = vec.T[[xi or 0, yi or 1]]
    a.plot(x, y, ".")
    [*map(a.text, x, y, names)]
    a.margins(0.2)
    f.savefig(filename)


# hint: Your code draws column xi on both axes. Put column yi on the y axis.
# share: 0.6
def slip_xi_on_both_axes(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    x, y = vec[:, xi], vec[:, xi]
    plt.scatter(x, y)
    for name, a, b in zip(names, x, y):
        plt.text(a, b, name)
    plt.savefig(filename)


# hint: Your code swaps the axes when xi is greater than yi. Put column xi on the x axis and column yi on the
#   y axis.
# share: 0.75
def slip_lower_column_on_x(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Sorts the two columns."""
    x, y = vec[:, sorted([xi, yi])].T
    plt.scatter(x, y)
    for name, place in zip(names, zip(x, y)):
        plt.annotate(name, place)
    plt.savefig(filename)


# hint: Your code swaps x and y. Put column xi on the x axis and column yi on the y axis.
# share: 0.6
def slip_axes_swapped(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Swaps x and y."""
    fig, ax = plt.subplots()
    x, y = vec[:, yi], vec[:, xi]
    ax.scatter(x, y)
    for name, a, b in zip(names, x, y):
        ax.text(a, b, name)
    fig.savefig(filename)


# hint: Your code draws the names at other people's points. Keep each name with its own row: do not reorder
#   only one of the two.
# share: 0.5
def slip_names_sorted_alone(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Sorts the names but not their rows."""
    fig, ax = plt.subplots()
    ax.scatter(vec[:, xi], vec[:, yi])
    for name, row in zip(sorted(names), vec):
        ax.text(row[xi], row[yi], name)
    ax.margins(0.2)
    fig.savefig(filename)


# hint: Your code draws all names at one position. Give each its own point; if xytext is an offset, add
#   textcoords="offset points".
# share: 0.6
def slip_xytext_in_data_units(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Takes xytext for an offset without textcoords, so all names pile up at one place."""
    fig, ax = plt.subplots()
    ax.scatter(vec[:, xi], vec[:, yi])
    for name, row in zip(names, vec):
        ax.annotate(name, xy=(row[xi], row[yi]), xytext=(0, 1))
    ax.margins(0.2)
    fig.savefig(filename)


# hint: Your code rescales the coordinates. Draw the values of vec as they are.
# share: 0.5
def slip_standardised(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Standardises the coordinates."""
    fig, ax = plt.subplots()
    x, y = ((vec - vec.mean(axis=0)) / vec.std(axis=0)).T[[xi, yi]]
    ax.scatter(x, y)
    for name, a, b in zip(names, x, y):
        ax.text(a, b, name)
    fig.savefig(filename)


# hint: Your code loses small differences between coordinates, as rounding does. Draw the values of vec as
#   they are.
# share: 0.6
def slip_integer_coordinates(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Cuts the coordinates down to whole numbers."""
    fig, ax = plt.subplots()
    x, y = vec.astype(int).T[[xi, yi]]
    ax.scatter(x, y)
    for name, a, b in zip(names, x, y):
        ax.text(a, b, name)
    fig.savefig(filename)


# hint: Your code leaves out one name. Make the loop cover everyone, from the first to the last.
# share: 0.7
def slip_last_name_missing(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """The loop stops one short, so the last person has a dot but no name."""
    fig, ax = plt.subplots()
    ax.scatter(vec[:, xi], vec[:, yi])
    for i in range(len(names) - 1):
        ax.text(vec[i, xi], vec[i, yi], names[i])
    ax.margins(0.2)
    fig.savefig(filename)


# hint: Your code draws only one name. Draw a name in every iteration of the loop, and save after the loop.
# share: 0.5
def slip_label_after_loop(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    for name, row in zip(names, vec):
        plt.scatter(row[xi], row[yi])
    plt.text(row[xi], row[yi], name)
    plt.savefig(filename)


# hint: Your code draws only 10 names. Draw them all; note that zip stops at the end of its shortest list.
# share: 0.75
def slip_colours_run_out(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    x, y = vec[:, xi], vec[:, yi]
    plt.scatter(x, y)
    for name, a, b, colour in zip(names, x, y, plt.cm.tab10.colors):
        plt.text(a, b, name, color=colour)
    plt.savefig(filename)


# hint: Your code leaves out or shortens long names. Draw each name in full.
# share: 0.8
def slip_names_truncated(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    x, y = vec[:, xi], vec[:, yi]
    plt.scatter(x, y)
    for name, a, b in zip(names, x, y):
        plt.text(a, b, name[:10])
    plt.savefig(filename)


# hint: Your code leaves out or changes a name such as Jo_Li2. Draw each name as it is given.
# share: 0.85
def slip_underscores_to_spaces(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Replaces the underscores in names with spaces."""
    fig, ax = plt.subplots(figsize=(12, 8))
    ax.scatter(vec[:, xi], vec[:, yi], s=6)
    for name, row in zip(names, vec):
        ax.text(row[xi], row[yi], name.replace("_", " "), ha="center", parse_math=False)
    ax.margins(0.5)
    fig.savefig(filename, bbox_inches="tight")
    plt.close(fig)


# hint: Your code saves a figure without a name at each point. The names must be on the axes before savefig
#   is called.
# share: 0.5
def slip_saves_before_names(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    x, y = vec[:, xi], vec[:, yi]
    plt.scatter(x, y)
    plt.savefig(filename)
    for name, a, b in zip(names, x, y):
        plt.annotate(name, (a, b))


# hint: Your code puts the names only in a legend. Draw each at its point, with text or annotate.
# share: 0.4
def wrong_names_only_in_legend(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Takes label= for a way to name a point, so the names are only in a legend."""
    fig, ax = plt.subplots()
    for name, row in zip(names, vec):
        ax.scatter(row[xi], row[yi], label=name)
    ax.legend(fontsize=6)
    fig.savefig(filename)


# hint: Your code saves an empty figure. Call savefig after you draw, and before you show, clear or close the
#   figure.
# share: 0.6
def slip_shows_before_saving(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    x, y = vec[:, xi], vec[:, yi]
    plt.scatter(x, y)
    for name, a, b in zip(names, x, y):
        plt.text(a, b, name)
    plt.show()
    plt.savefig(filename)


# hint: Your code saves no file. Finish the figure with savefig(filename).
# share: 0.4
def wrong_only_shown(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Shows the figure instead."""
    fig, ax = plt.subplots()
    x, y = vec[:, xi], vec[:, yi]
    ax.scatter(x, y)
    for name, a, b in zip(names, x, y):
        ax.text(a, b, name)
    plt.show()


# hint: Your code leaves names outside the axes' limits. Text does not move the limits, so set them from the
#   data, or draw the points with scatter too.
# share: 0.5
def slip_no_limits(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    x, y = vec[:, xi], vec[:, yi]
    for name, a, b in zip(names, x, y):
        plt.text(a, b, name)
    plt.savefig(filename)


# hint: Your code sets limits that fit only small coordinates. Take the x limits from column xi and the y
#   limits from column yi, and add a margin.
# share: 0.75
def slip_fixed_limits(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    x, y = vec[:, xi], vec[:, yi]
    for name, a, b in zip(names, x, y):
        plt.text(a, b, name)
    plt.axis([-2, 2, -1, 1])
    plt.savefig(filename)


# hint: Your code sets limits that leave out some names. Take the x limits from column xi and the y limits
#   from column yi, and add a margin.
# share: 0.7
def slip_ylim_copied_from_x(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Copied the line for the x limits and left xi in it, so names can fall outside."""
    plt.figure()
    for i in range(len(names)):
        plt.text(vec[i, xi], vec[i, yi], names[i])
    plt.xlim(vec[:, xi].min() - 5, vec[:, xi].max() + 5)
    plt.ylim(vec[:, xi].min() - 5, vec[:, xi].max() + 5)
    plt.savefig(filename)
    plt.close()


# hint: slip_ylim_copied_from_x
# share: 0.7
def slip_limits_scaled_by_factor(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Pads by multiplying the extremes by 1.3, which cuts people off if a column has one sign."""
    x, y = vec[:, xi], vec[:, yi]
    fig, ax = plt.subplots()
    ax.scatter(x, y)
    for name, a, b in zip(names, x, y):
        ax.annotate(name, (a, b))
    ax.axis([1.3 * x.min(), 1.3 * x.max(), 1.3 * y.min(), 1.3 * y.max()])
    fig.savefig(filename)


# hint: slip_ylim_copied_from_x
# share: 0.7
def slip_integer_limits(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Cuts the limits down to whole numbers."""
    fig, ax = plt.subplots()
    x, y = vec[:, xi], vec[:, yi]
    ax.scatter(x, y)
    for name, a, b in zip(names, x, y):
        ax.annotate(name, (a, b))
    ax.axis([int(end) for end in (x.min(), x.max(), y.min(), y.max())])
    fig.savefig(filename)


# hint: Your code draws names that cannot be read against the background. Use a colour with more contrast.
# share: 0.6
def slip_white_names(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Writes white on white."""
    fig, ax = plt.subplots()
    x, y = vec[:, xi], vec[:, yi]
    ax.scatter(x, y)
    for name, a, b in zip(names, x, y):
        ax.text(a, b, name, color="white")
    fig.savefig(filename)


# hint: Your code cuts off names at the edge. Leave a margin around the data, and do not clip the names.
# share: 0.75
def slip_clipped_at_the_edge(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Clips the names to axes without a margin."""
    fig, ax = plt.subplots()
    x, y = vec[:, xi], vec[:, yi]
    ax.scatter(x, y)
    for name, a, b in zip(names, x, y):
        ax.text(a, b, name, clip_on=True)
    ax.margins(0)
    fig.savefig(filename)


# hint: Your code always saves as plot-2d.pdf. Pass filename to savefig.
# share: 0.75
def slip_filename_ignored(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Always saves under the default name."""
    fig, ax = plt.subplots()
    ax.scatter(vec[:, xi], vec[:, yi])
    for name, row in zip(names, vec):
        ax.text(row[xi], row[yi], name)
    ax.margins(0.2)
    fig.savefig("plot-2d.pdf")


# hint: Your code adds .pdf to filename, which has that extension already. Use filename as it is.
# share: 0.75
def slip_ending_added(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Appends .pdf."""
    fig, ax = plt.subplots()
    x, y = vec[:, xi], vec[:, yi]
    ax.scatter(x, y)
    for name, a, b in zip(names, x, y):
        ax.text(a, b, name)
    fig.savefig(filename + ".pdf")


# hint: Your code draws names at several positions, as happens when a figure is reused. Draw each name once,
#   on a new figure in each call.
# share: 0.75
def slip_one_figure_for_all_calls(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Keeps drawing on the figure of its first call."""
    fig, ax = globals().setdefault("KEPT", plt.subplots())
    x, y = vec[:, xi], vec[:, yi]
    ax.scatter(x, y)
    for name, a, b in zip(names, x, y):
        ax.text(a, b, name)
    fig.savefig(filename)


def empty_names_in_a_column(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Lists the names in the axes and ignores the vectors."""
    fig, ax = plt.subplots()
    for i, name in enumerate(names):
        ax.text(0.5, (i + 1) / (len(names) + 1), name)
    fig.savefig(filename)


def empty_every_name_everywhere(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    """Draws every name at every point of a grid."""
    fig, ax = plt.subplots()
    x, y = (np.linspace(column.min(), column.max(), 8) for column in vec.T[[xi, yi]])
    for name, a, b in itertools.product(names[:7], x, y):
        ax.text(a, b, name, size=4)
    ax.axis([x[0], x[-1], y[0], y[-1]])
    fig.savefig(filename)


def empty_blank_figure(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    plt.subplots()
    plt.savefig(filename)


def empty_constant_dots(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    plt.scatter([1, 20, 30], [4, -5, 6])
    plt.savefig(filename)


def empty_echo(names, vec, xi=0, yi=1, filename="plot-2d.pdf"):
    return names, vec

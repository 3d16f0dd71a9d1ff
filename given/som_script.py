"""Given: the command line of `python som_tutorial.py`."""

import argparse
import re
import warnings
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from given.chat import WhatsAppChat, user_interventions
from given.chat.dates import DATE_ORDERS
from given.script import handle_script_errors
from given.som_support import TOPOLOGIES, check_map, make_arc
from selfcheck.text import printable

SAMPLE_CHAT = Path(__file__).parents[1] / "data" / "sample-chat.txt"
TARGET_STEP_COUNT = 10_000  # the default epoch count is about this number divided by the user count


def main(module: ModuleType) -> None:
    """Run the script. `module` is the student's som_tutorial.py."""
    parser = argparse.ArgumentParser(description="Map the members of a WhatsApp group by when they write.")
    add = parser.add_argument
    add("chat", nargs="?", type=Path, default=SAMPLE_CHAT, help="a .txt or .zip (default: a made-up chat)")
    add("--by", choices=["days", "hours"], default="days", help="count per active day (default) or hour")
    add("--no-normalize", action="store_true", help="map the counts as they are")
    add("--date-order", choices=DATE_ORDERS, help="needed only if the chat's dates are ambiguous")
    add("--units", type=int, default=5, help="on the line, the circle and a side of the grid (default: 5)")
    add("--epochs", type=int, help="default: 1000, and fewer for more than 10 users")
    add("--seed", type=int, default=0, help="default: 0")
    add("--out", type=Path, default=Path(), help="directory for the figures (default: the current one)")
    options = parser.parse_args()
    if options.seed < 0:
        parser.error("--seed must be 0 or more")
    with handle_script_errors(module):
        check_map(options.units, "2dgrid")
        users, counts = read_counts(options.chat, options.by, options.date_order)
        default_epochs = int(np.clip(TARGET_STEP_COUNT // len(users), 20, 1000))
        create_map = partial(
            module.SelfOrganizingMap,
            counts if options.no_normalize else module.normalize(counts),
            num_units=options.units,
            sigma_initial=options.units / 2,
            num_epochs=default_epochs if options.epochs is None else options.epochs,
            labels=users,
            random_state=options.seed,
        )
        run_tutorial(create_map, module.SelfOrganizingMap, options.out)


def read_counts(path: Path, period: str, date_order: str | None) -> tuple[list[str], np.ndarray]:
    """Read the chat at `path`, print its summary, and return its users and their message counts."""
    try:
        chat = WhatsAppChat(path, date_order=date_order)
    except ValueError as error:
        raise ValueError(re.sub(r'date_order="(\w+)"', r"--date-order \1", str(error))) from None
    print_summary(chat)
    if len(chat.usernames) < 2:
        raise ValueError("only one person writes in this chat, and a map needs at least two")
    return chat.usernames, user_interventions(chat, period)


def print_summary(chat: WhatsAppChat) -> None:
    users, days, messages = len(chat.usernames), len(chat.days), len(chat.messages)
    print(f"Users: {users}")
    print(f"Active days: {days}")
    print(f"Messages: {messages}")
    print(f"Messages per day: {messages / days:.2f}")
    print(f"Messages per day per person: {messages / days / users:.2f}")


def train_and_print(title: str, som: Any) -> np.ndarray:
    """Train `som` and print its results. Return rows of (epoch, quantization error, topographic error)."""
    curve, epoch_counter = [(0, *som.errors())], count(1)
    last_epoch = len(som.sigmas)

    def record_errors() -> None:
        epoch = next(epoch_counter)
        if epoch % max(1, last_epoch // 100) == 0 or epoch == last_epoch:
            curve.append((epoch, *som.errors()))

    som.train(after_epoch=record_errors)
    print(f"\n{title} (quantization error {curve[-1][1]:.3f}, topographic error {curve[-1][2]:.2f})")
    som.print_results()
    return np.array(curve)


def run_tutorial(create_map: Callable[..., Any], som_class: type, output_directory: Path) -> None:
    from given.som_figures import draw_dead_units, draw_learning_curves, draw_map

    winner_only_map = create_map(sigma_initial=0)
    maps = {topology: create_map(topology=topology) for topology in TOPOLOGIES}
    output_directory.mkdir(parents=True, exist_ok=True)
    curves = {"line, winner-takes-all": train_and_print("Winner-takes-all, line", winner_only_map)}
    for topology, som in maps.items():
        curves[topology] = train_and_print(f"Neighbourhood rule, {topology}", som)

    # With one unit per user, every unit could win a sample.
    size = min(len(winner_only_map.data), 30)
    chat_maps = [create_map(num_units=size, sigma_initial=sigma) for sigma in (0, size / 2)]
    # The chat has too many dimensions to plot the position of a dead unit, so also train on 2-D points.
    arc = make_arc()
    arc_maps = [som_class(arc, 20, sigma_initial=sigma, num_epochs=30, random_state=0) for sigma in (0, 10)]
    for som in chat_maps + arc_maps:
        som.train()

    figures = {f"som-{topology}.png": draw_map(som) for topology, som in maps.items()}
    figures["som-learning-curve.png"] = draw_learning_curves(curves)
    figures["som-dead-units.png"] = draw_dead_units(chat_maps, arc_maps)
    print()
    with warnings.catch_warnings(record=True) as caught_warnings:  # one warning per missing glyph
        for name, figure in figures.items():
            figure.savefig(output_directory / name, dpi=120)
            print(printable(f"Saved {output_directory / name}"))
    if any("missing from" in str(warning.message) for warning in caught_warnings):
        print("The figures' fonts lack some letters of the names. They are drawn as boxes.")

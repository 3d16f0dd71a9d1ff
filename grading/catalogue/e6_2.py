import numpy as np


def right_loops(graph, x, winner, step, neighbour_step):
    """Coordinate by coordinate, with a debug print."""
    for node in [*graph.edges[winner], winner]:
        rate = step if node == winner else neighbour_step
        print("moving", node, "by", rate)
        for j in range(len(x)):
            graph.positions[node][j] += rate * (x[j] - graph.positions[node][j])


def right_rate_vector(graph, x, winner, step, neighbour_step):
    """A rate per node; assigns a new array and returns the graph."""
    rates = np.zeros((len(graph.positions), 1))
    rates[list(graph.edges[winner])] = neighbour_step
    rates[winner] = step
    graph.positions = graph.positions + rates * (x - graph.positions)
    return graph


def right_blend_from_far_ends(graph, x, winner, step, neighbour_step):
    """Finds neighbours from their own ends of the edges, and blends with x."""
    rows = []
    for i, (p, links) in enumerate(zip(graph.positions, graph.edges)):
        rate = step if i == winner else neighbour_step if winner in links else 0
        rows.append((1 - rate) * p + rate * x)
    graph.positions = np.array(rows)


def right_add_at(graph, x, winner, step, neighbour_step):
    """One unbuffered addition for all moving nodes."""
    nodes = np.array([winner, *graph.edges[winner]], dtype=int)
    rates = np.where(nodes == winner, step, neighbour_step)
    np.add.at(graph.positions, nodes, rates[:, None] * (x - graph.positions[nodes]))


def right_matlab_rate_column(graph, x, winner, step, neighbour_step):
    """Builds a column of rates, zero for other nodes, and assigns a new positions array."""
    N = np.size(graph.positions, 0)
    mu = np.zeros((N, 1))
    mu[np.isin(np.arange(N), list(graph.edges[winner]))] = neighbour_step
    mu[winner] = step
    graph.positions = graph.positions + mu * (np.kron(np.ones((N, 1)), x) - graph.positions)


def right_rate_per_node(graph, x, winner, step, neighbour_step):
    """Builds a rate for every node with np.select, and assigns new positions."""
    ids = np.arange(len(graph.positions))
    rate = np.select([ids == winner, np.isin(ids, list(graph.edges[winner]))], [step, neighbour_step])
    graph.positions = graph.positions + (rate * (x - graph.positions).T).T
    return graph


# hint: Your code moves only the neighbours. Also move the winner, by step.
# share: 0.5
def slip_winner_still(graph, x, winner, step, neighbour_step):
    p = graph.positions
    for n in graph.edges[winner]:
        p[n] += neighbour_step * (x - p[n])


# hint: Your code leaves the neighbours where they are. Move each by neighbour_step, in graph.positions
#   itself and not in a copy.
# share: 0.5
def slip_updates_a_copy(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for row in p[list(graph.edges[winner])]:
        row += neighbour_step * (x - row)


# hint: Your code moves the winner once for each neighbour. Move it once, outside the loop.
# share: 0.6
def slip_winner_inside_loop(graph, x, winner, step, neighbour_step):
    p = graph.positions
    for n in graph.edges[winner]:
        p[winner] += step * (x - p[winner])
        p[n] += neighbour_step * (x - p[n])


# hint: Your code moves the winner by step and then also by neighbour_step. Move it by step only.
# share: 0.6
def slip_winner_twice(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for n in [winner, *graph.edges[winner]]:
        p[n] += neighbour_step * (x - p[n])


# hint: Your code also adds to the winner's error. Leave graph.errors unchanged: the training loop does
#   that.
# share: 0.75
def slip_also_adds_error(graph, x, winner, step, neighbour_step):
    graph.errors[winner] += np.sum((x - graph.positions[winner]) ** 2)
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] += neighbour_step * (x - p[n])


# hint: Your code moves all other nodes as neighbours. Move only those in graph.edges[winner].
# share: 0.5
def slip_all_nodes(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for n in set(range(len(p))) - {winner}:
        p[n] += neighbour_step * (x - p[n])


# hint: Your code uses the ages of the edges as node indices. The neighbours are the keys of
#   graph.edges[winner].
# share: 0.5
def slip_ages_for_nodes(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for n in graph.edges[winner].values():
        p[n] += neighbour_step * (x - p[n])


# hint: Your code moves nodes 0, 1, and so on, as many as there are neighbours. Loop over the keys of
#   graph.edges[winner].
# share: 0.5
def slip_counted(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for n in range(len(graph.edges[winner])):
        p[n] += neighbour_step * (x - p[n])


# hint: Your code moves only the first neighbour. Move all of them, and do not return inside the loop.
# share: 0.6
def slip_first_neighbour(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] += neighbour_step * (x - p[n])
        return


# hint: Your code moves the neighbours by step. Use neighbour_step for them.
# share: 0.6
def slip_same_step(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] += step * (x - p[n])


# hint: Your code moves the winner by neighbour_step and the neighbours by step. Swap the two.
# share: 0.6
def slip_steps_swapped(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += neighbour_step * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] += step * (x - p[n])


# hint: Your code moves the neighbours by step * neighbour_step. Use neighbour_step alone.
# share: 0.6
def slip_steps_multiplied(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] += step * neighbour_step * (x - p[n])


# hint: Your code always uses the steps 0.2 and 0.005. Use the parameters step and neighbour_step.
# share: 0.6
def slip_default_steps(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += 0.2 * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] += 0.005 * (x - p[n])


# hint: Your code moves each node by 1 minus its step. Multiply (x - position) by the step itself.
# share: 0.5
def slip_complement(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += (1 - step) * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] += (1 - neighbour_step) * (x - p[n])


# hint: Your code moves each node by a fixed length. Do not normalize (x - position).
# share: 0.4
def wrong_unit_direction(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner]) / np.linalg.norm(x - p[winner])
    for n in graph.edges[winner]:
        p[n] += neighbour_step * (x - p[n]) / np.linalg.norm(x - p[n])


# hint: Your code moves the neighbours along the winner's difference from x. Use x minus each neighbour's
#   own position.
# share: 0.6
def slip_winners_direction(graph, x, winner, step, neighbour_step):
    delta = x - graph.positions[winner]
    graph.positions[winner] += step * delta
    for n in graph.edges[winner]:
        graph.positions[n] += neighbour_step * delta


# hint: slip_winners_direction
# share: 0.6
def slip_moved_winners_offset(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] += neighbour_step * (x - p[winner])


# hint: Your code moves the neighbours towards the winner. Move them towards x.
# share: 0.6
def slip_towards_moved_winner(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] += neighbour_step * (p[winner] - p[n])


# hint: Your code moves the nodes away from x. Add step * (x - position).
# share: 0.6
def slip_away(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] -= step * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] -= neighbour_step * (x - p[n])


# hint: Your code replaces each position by its change. Add the change to the position, with +=.
# share: 0.5
def slip_assigned(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] = step * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] = neighbour_step * (x - p[n])


# hint: Your code adds a multiple of x itself. Add a multiple of (x - position).
# share: 0.25
def wrong_no_difference(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * x
    for n in graph.edges[winner]:
        p[n] += neighbour_step * x


# hint: Your code fails when the winner has no neighbours, as at the start of training. An empty np.array
#   holds floats and cannot index: use a list, or dtype=int.
# share: 0.75
def slip_no_neighbours_crash(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    n = np.array(list(graph.edges[winner]))
    p[n] += neighbour_step * (x - p[n])


# hint: Your code does not move a winner that has no neighbours. Move the winner in every case.
# share: 0.8
def slip_early_return(graph, x, winner, step, neighbour_step):
    def moveNode(index, rate):
        for d in range(0, len(x)):
            graph.positions[index][d] += rate * (x[d] - graph.positions[index][d])

    neighbourMap = graph.edges[winner]
    if neighbourMap is None or len(neighbourMap) == 0:
        return
    moveNode(winner, step)
    for key in neighbourMap.keys():
        moveNode(key, neighbour_step)


# hint: Your code skips neighbours whose edge has age 0. Test for an edge with `in`, not by its age.
# share: 0.6
def slip_skips_age_zero(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for n in range(len(p)):
        if graph.edges[winner].get(n):
            p[n] += neighbour_step * (x - p[n])


# hint: Your code does not move node 0 when it is the only neighbour. Index 0 counts as false, so use len()
#   and not any().
# share: 0.85
def slip_any_neighbour(graph, x, winner, step, neighbour_step):
    p, near = graph.positions, list(graph.edges[winner])
    p[winner] += step * (x - p[winner])
    if any(near):
        p[near] += neighbour_step * (x - p[near])


# hint: Your code replaces a neighbour_step of 0 by 0.005. Use the value as it is given.
# share: 0.9
def slip_default_for_zero(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p[winner] += step * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] += (neighbour_step or 0.005) * (x - p[n])


# hint: Your code moves only the first two coordinates. Move all of them.
# share: 0.8
def slip_two_dimensions(graph, x, winner, step, neighbour_step):
    p = graph.positions
    p, x = p[:, :2], x[:2]
    p[winner] += step * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] += neighbour_step * (x - p[n])


# hint: Your code returns the new positions and leaves the graph unchanged. Assign them to graph.positions.
# share: 0.6
def slip_returns_positions(graph, x, winner, step, neighbour_step):
    p = graph.positions.copy()
    p[winner] += step * (x - p[winner])
    for n in graph.edges[winner]:
        p[n] += neighbour_step * (x - p[n])
    return p


def empty_nothing(graph, x, winner, step, neighbour_step):
    """Leaves the graph as it is."""
    return graph


def empty_constant(graph, x, winner, step, neighbour_step):
    return 0

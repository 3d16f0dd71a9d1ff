import numpy as np


def right_three_steps(graph, winner, second, max_edge_age):
    """The three steps in order; returns a list."""
    e = graph.edges
    for n in e[winner]:
        e[winner][n] += 1
        e[n][winner] += 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


def right_rebuild_set(graph, winner, second, max_edge_age):
    """Builds new dicts for all nodes and returns a set."""
    before = {i for i, links in enumerate(graph.edges) if links}
    e = [{j: a + int(winner in (i, j)) for j, a in links.items()} for i, links in enumerate(graph.edges)]
    e[winner][second] = e[second][winner] = 0
    graph.edges = [{j: a for j, a in links.items() if a <= max_edge_age} for links in e]
    return {i for i in before if not graph.edges[i]}


def right_age_matrix(graph, winner, second, max_edge_age):
    """Goes through a matrix of ages; leaves NumPy integers and returns an array."""
    ages = np.full((len(graph.edges),) * 2, -1)
    for i, links in enumerate(graph.edges):
        ages[i, list(links)] = list(links.values())
    had = (ages >= 0).any(axis=1)
    ages[winner, ages[winner] >= 0] += 1
    ages[winner, second] = 0
    ages[winner, ages[winner] > max_edge_age] = -1
    ages[:, winner] = ages[winner]
    graph.edges[:] = [{j: row[j] for j in np.flatnonzero(row >= 0)} for row in ages]
    return np.flatnonzero(had & (ages < 0).all(axis=1))


def right_pop_and_restore(graph, winner, second, max_edge_age):
    """Pops every edge and restores the young ones; prints; returns a tuple."""
    e, lost = graph.edges, ()
    for n in sorted(e[winner], reverse=True):
        age = e[winner].pop(n) + 1
        e[n].pop(winner)
        if age <= max_edge_age:
            e[winner][n] = e[n][winner] = age
        elif n != second and not e[n]:
            lost += (n,)
    e[winner][second] = e[second][winner] = 0
    print("cut off:", lost)
    return lost


def right_golf_pop_and_restore(graph, winner, second, max_edge_age):
    """Pops every edge of the winner, puts back the survivors, and returns a set."""
    e = graph.edges
    old = {k: e[k].pop(winner) + 1 for k in e[winner]}
    e[winner] = {k: a for k, a in (old | {second: 0}).items() if a <= max_edge_age}
    for k, a in e[winner].items():
        e[k][winner] = a
    return {k for k in old if not e[k]}


def right_rebuild_and_setdiff(graph, winner, second, max_edge_age):
    """Rebuilds all the edges, and gives the set difference of the linked nodes as an array."""
    before = np.flatnonzero([len(e) for e in graph.edges])
    aged = [{j: age + (winner in (i, j)) for j, age in e.items()} for i, e in enumerate(graph.edges)]
    aged[winner][second] = aged[second][winner] = 0
    graph.edges = [{j: age for j, age in e.items() if age <= max_edge_age} for e in aged]
    return np.setdiff1d(before, np.flatnonzero([len(e) for e in graph.edges]))


# hint: Your code does not make the winner's edges older. Store age + 1 in the dicts, at both ends.
# share: 0.5
def slip_not_aged(graph, winner, second, max_edge_age):
    e = graph.edges
    for n, age in e[winner].items():
        age += 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


# hint: Your code makes every edge in the graph older. Age only the edges of the winner.
# share: 0.5
def slip_all_aged(graph, winner, second, max_edge_age):
    e = graph.edges
    for links in e:
        links.update({n: age + 1 for n, age in links.items()})
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


# hint: Your code adds 2 to the age of the winner's edges. Add 1, and store that age at both ends.
# share: 0.6
def slip_aged_twice(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 2
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


# hint: Your code ages each edge only at the winner's end. Also change graph.edges[neighbour][winner].
# share: 0.6
def slip_ages_one_end(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] += 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


# hint: Your code stores the edge of age 0 only at the winner's end. Also set graph.edges[second][winner].
# share: 0.6
def slip_joins_one_end(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


# hint: Your code removes old edges only at the winner's end. Also delete graph.edges[neighbour][winner].
# share: 0.6
def slip_removes_one_end(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n]
    return [n for n in old if not e[n]]


# hint: Your code changes only graph.edges[winner]. Each edge is stored at both ends, so age, add and remove
#   it at both.
# share: 0.35
def wrong_winners_end_only(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] += 1
    e[winner][second] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n]
    return [n for n in old if not e[n]]


# hint: Your code does not reset an existing edge between the winner and the second. Set its age to 0.
# share: 0.6
def slip_not_reset(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    if second not in e[winner]:
        e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


# hint: Your code adds no edge when the winner and the second are not joined yet. Add one of age 0.
# share: 0.6
def slip_not_joined(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    if second in e[winner]:
        e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


# hint: Your code leaves the edge between the winner and the second at age 1. Age the edges first, then set
#   this one to 0.
# share: 0.6
def slip_joins_first(graph, winner, second, max_edge_age):
    e = graph.edges
    e[winner][second] = e[second][winner] = 0
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


# hint: Your code removes edges whose age equals max_edge_age. Remove only older ones: use >, not >=.
# share: 0.7
def slip_removes_at_limit(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] += 1
        e[n][winner] += 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age >= max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


# hint: Your code keeps an edge whose age has just passed max_edge_age. Add 1 first, then compare the new
#   age with that parameter.
# share: 0.7
def slip_late(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age - 1 > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


# hint: Your code raises an error when it removes an edge, as happens if a dict changes during a loop over
#   it. Loop over a copy, such as list(graph.edges[winner]).
# share: 0.6
def slip_while_iterating(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = (n for n, age in e[winner].items() if age > max_edge_age)
    lost = []
    for n in old:
        del e[winner][n], e[n][winner]
        lost += [n] * (not e[n])
    return lost


# hint: Your code returns the second although the new edge joins it again. Join the two nodes before you
#   look for nodes without edges.
# share: 0.75
def slip_prunes_before_joining(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] += 1
        e[n][winner] += 1
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    lost = [n for n in old if not e[n]]
    e[winner][second] = e[second][winner] = 0
    return lost


# hint: Your code also returns nodes that had no edge before the call. Return only those that lose their
#   last edge in this call.
# share: 0.85
def slip_all_isolated(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] += 1
        e[n][winner] += 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in range(len(e)) if not e[n]]


# hint: Your code returns nodes that lose an edge but still have another. Return only those that have no
#   edge left.
# share: 0.6
def slip_returns_all_dropped(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] += 1
        e[n][winner] += 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return old


# hint: Your code never returns a node. After you remove an edge, check whether the neighbour's dict is
#   empty.
# share: 0.6
def slip_none_returned(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return []


# hint: Your code stops before it has removed all old edges. Go through all of them, and return after the
#   loop.
# share: 0.7
def slip_returns_in_loop(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
        if not e[n]:
            return [n]
    return []


# hint: Your code returns a node that still has an edge of age 0. Test whether its dict is empty, not its
#   ages.
# share: 0.75
def slip_truthy_ages(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not any(e[n].values())]


# hint: Your code returns a node that still has an edge to node 0. Index 0 counts as false, so test whether
#   the dict is empty.
# share: 0.85
def slip_any_edge_left(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not any(e[n])]


# hint: Your code removes nodes from graph.edges. Only return their indices: the given code removes them.
# share: 0.6
def slip_nodes_removed(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    lost = [n for n in old if not e[n]]
    graph.edges = [links for n, links in enumerate(e) if n not in lost]
    return lost


# hint: Your code does not prune when max_edge_age is 0. Use the value as it is given.
# share: 0.9
def slip_default_for_zero(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > (max_edge_age or 50)]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


# hint: Your code does nothing when the winner has no edge, as at the start of training. Join it to the
#   second in every case.
# share: 0.75
def slip_early_return(graph, winner, second, max_edge_age):
    e = graph.edges
    if not e[winner]:
        return []
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


# hint: Your code returns a generator, which has no len(). Return a list.
# share: 0.75
def slip_generator(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return (n for n in old if not e[n])


# hint: Your code returns None when no node loses its last edge. Return an empty list.
# share: 0.7
def slip_none_if_empty(graph, winner, second, max_edge_age):
    e = graph.edges
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]] or None


# hint: Your code leaves graph.edges unchanged. Change its dicts, or assign your new list to it.
# share: 0.5
def slip_copy(graph, winner, second, max_edge_age):
    e = [dict(links) for links in graph.edges]
    for n in e[winner]:
        e[winner][n] = e[n][winner] = e[winner][n] + 1
    e[winner][second] = e[second][winner] = 0
    old = [n for n, age in e[winner].items() if age > max_edge_age]
    for n in old:
        del e[winner][n], e[n][winner]
    return [n for n in old if not e[n]]


def empty_no_nodes(graph, winner, second, max_edge_age):
    """Changes nothing and returns no node."""
    return []


def empty_echo(graph, winner, second, max_edge_age):
    return graph

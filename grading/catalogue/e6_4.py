import copy

import numpy as np


def right_stack(graph, error_decay):
    """Stacks and appends; the first of equal errors is taken."""
    q = int(np.argmax(graph.errors))
    f = max(graph.edges[q], key=lambda n: graph.errors[n])
    graph.positions = np.vstack([graph.positions, (graph.positions[q] + graph.positions[f]) / 2])
    new = len(graph.edges)
    del graph.edges[q][f], graph.edges[f][q]
    graph.edges[q][new] = graph.edges[f][new] = 0
    graph.edges.append({q: 0, f: 0})
    graph.errors[[q, f]] *= error_decay
    graph.errors = np.append(graph.errors, graph.errors[q])


def right_lists_last_tie(graph, error_decay):
    """Works on Python lists; the last of equal errors is taken."""
    errors, points = graph.errors.tolist(), graph.positions.tolist()
    q = max((e, i) for i, e in enumerate(errors))[1]
    f = max((errors[i], i) for i in graph.edges[q])[1]
    graph.edges.append(dict.fromkeys((f, q), 0))
    for a, b in ((q, f), (f, q)):
        graph.edges[a].pop(b)
        graph.edges[a][len(points)] = 0
        errors[a] *= error_decay
    points.append([a + (b - a) / 2 for a, b in zip(points[q], points[f])])
    graph.positions, graph.errors = np.array(points), np.array(errors + [errors[q]])


def right_rebuild(graph, error_decay):
    """Gives all three fields new values, with NumPy keys; returns the new index."""
    n, q = len(graph.errors), graph.errors.argmax()
    near = np.fromiter(graph.edges[q], dtype=int)
    f = near[graph.errors[near].argmax()]
    edges = [{j: a for j, a in d.items() if {i, j} != {q, f}} for i, d in enumerate(graph.edges)]
    graph.edges = [d | {n: 0} if i in (q, f) else d for i, d in enumerate(edges)] + [{q: 0, f: 0}]
    errors = graph.errors * np.where(np.isin(np.arange(n), [q, f]), error_decay, 1)
    graph.errors = np.r_[errors, errors[q]]
    graph.positions = np.insert(graph.positions, n, graph.positions[[q, f]].mean(axis=0), axis=0)
    return n


def right_random_neighbour(graph, error_decay):
    """Of neighbours with equal errors, takes one at random; prints."""
    q = int(np.argmax(graph.errors))
    near = np.random.default_rng().permutation(list(graph.edges[q])).tolist()
    f = sorted(near, key=graph.errors.__getitem__)[-1]
    print("splitting", q, f)
    graph.positions = np.vstack([graph.positions, (graph.positions[q] + graph.positions[f]) / 2])
    new = len(graph.edges)
    del graph.edges[q][f], graph.edges[f][q]
    graph.edges[q][new] = graph.edges[f][new] = 0
    graph.edges.append({q: 0, f: 0})
    graph.errors[[q, f]] *= error_decay
    graph.errors = np.append(graph.errors, graph.errors[q])


def right_java_grow_arrays(graph, error_decay):
    """Allocates arrays one longer and copies into them; ties go to the last candidate."""

    def indexOfMax(candidates):
        best = None
        for index in candidates:
            if best is None or graph.errors[index] >= graph.errors[best]:
                best = index
        return best

    size = len(graph.edges)
    q = indexOfMax(range(size))
    f = indexOfMax(graph.edges[q].keys())
    newPositions = np.zeros((size + 1, len(graph.positions[0])))
    newErrors = np.zeros(size + 1)
    for i in range(0, size):
        newPositions[i] = graph.positions[i]
        newErrors[i] = graph.errors[i] * (error_decay if i == q or i == f else 1.0)
    newPositions[size] = (newPositions[q] + newPositions[f]) / 2.0
    newErrors[size] = newErrors[q]
    graph.edges.append(dict())
    for end, other in ((q, f), (f, q)):
        graph.edges[end].pop(other)
        graph.edges[end][size] = 0
        graph.edges[size][end] = 0
    graph.positions, graph.errors = newPositions, newErrors


def right_rbind_last_tie(graph, error_decay):
    """Takes the last of tied nodes, and appends with np.r_ like rbind."""
    order = np.argsort(graph.errors, kind="stable")
    q = order[-1]
    f = order[np.isin(order, list(graph.edges[q]))][-1]
    new = len(order)
    graph.positions = np.r_[graph.positions, graph.positions[[q, f]].mean(axis=0, keepdims=True)]
    graph.errors[[q, f]] *= error_decay
    graph.errors = np.r_[graph.errors, graph.errors[q]]
    graph.edges += [dict.fromkeys((q, f), 0)]
    for a, b in ((q, f), (f, q)):
        graph.edges[a].pop(b)
        graph.edges[a][new] = 0


# hint: Your code takes the node with the smallest error as q. Take the one with the largest.
# share: 0.6
def slip_q_smallest(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmin())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code takes the node with the second largest error in the whole graph as f. Choose f among the
#   neighbours of q.
# share: 0.5
def slip_f_anywhere(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = int(err.argsort()[-2])
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: slip_f_anywhere
# share: 0.5
def slip_f_anywhere_with_pop(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = int(err.argsort()[-2])
    e[q].pop(f, None), e[f].pop(q, None)
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code takes the neighbour with the oldest edge as f. Compare the neighbours by graph.errors.
# share: 0.6
def slip_f_oldest(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=e[q].get)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code takes the neighbour with the largest index as f. Compare the neighbours by graph.errors.
# share: 0.6
def slip_f_by_index(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q])
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code uses an index into the list of neighbours as f. Look up the node at that index in the
#   list.
# share: 0.5
def slip_f_list_index(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = int(err[list(e[q])].argmax())
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code halves only the position of f. Add the two positions first, in parentheses.
# share: 0.6
def slip_no_brackets(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, p[q] + p[f] / 2]), np.append(err, err[q])


# hint: Your code puts the new node at half the difference of the two positions. Use half their sum.
# share: 0.6
def slip_half_difference(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[f] - p[q]) / 2]), np.append(err, err[q])


# hint: Your code gives the new node the same value in every coordinate. Take the mean with axis=0.
# share: 0.6
def slip_one_mean(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = (
        np.vstack([p, np.full(p.shape[1], p[[q, f]].mean())]),
        np.append(err, err[q]),
    )


# hint: Your code also moves q, whose row is a view into graph.positions. Compute the new position without
#   += or /=.
# share: 0.6
def slip_q_moved(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    p[q] += p[f]
    p[q] /= 2
    graph.positions, graph.errors = np.vstack([p, p[q]]), np.append(err, err[q])


# hint: Your code flattens graph.positions to one dimension. Add the new row with np.vstack.
# share: 0.6
def slip_flattened(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.append(p, (p[q] + p[f]) / 2), np.append(err, err[q])


# hint: Your code does not make graph.positions and graph.errors longer. np.vstack and np.append return new
#   arrays: assign them to the fields.
# share: 0.5
def slip_not_stored(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    p, err = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code uses an index for the new node that is 1 too large. Its index is the number of nodes
#   before the insertion.
# share: 0.6
def slip_index_high(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges) + 1
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code keeps the edge between q and f. Remove it at both ends.
# share: 0.65
def slip_edge_kept(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code removes the old edge only at q. Also delete graph.edges[f][q].
# share: 0.65
def slip_half_removed_edge(graph, error_decay):
    q = int(np.argmax(graph.errors))
    f = max(graph.edges[q], key=lambda n: graph.errors[n])
    graph.positions = np.vstack([graph.positions, (graph.positions[q] + graph.positions[f]) / 2])
    new = len(graph.edges)
    del graph.edges[q][f]
    graph.edges[q][new] = graph.edges[f][new] = 0
    graph.edges.append({q: 0, f: 0})
    graph.errors[[q, f]] *= error_decay
    graph.errors = np.append(graph.errors, graph.errors[q])


# hint: Your code stores the new edges only at the new node. Also store them at q and f.
# share: 0.6
def slip_new_end_only(graph, error_decay):
    p, err, e = graph.positions, graph.errors, graph.edges
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code removes all old edges of q and f. Remove only the edge between them.
# share: 0.6
def slip_edges_replaced(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    e[q], e[f] = {new: 0}, {new: 0}
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code does not reduce the error of f. Multiply it by error_decay too.
# share: 0.7
def slip_only_q_decayed(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[q] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code multiplies all errors by error_decay. Multiply only those of q and f.
# share: 0.65
def slip_all_decayed(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code always halves the errors. Multiply them by error_decay.
# share: 0.75
def slip_fixed_decay(graph, error_decay):
    q = int(np.argmax(graph.errors))
    f = max(graph.edges[q], key=lambda n: graph.errors[n])
    graph.positions = np.vstack([graph.positions, (graph.positions[q] + graph.positions[f]) / 2])
    new = len(graph.edges)
    del graph.edges[q][f], graph.edges[f][q]
    graph.edges[q][new] = graph.edges[f][new] = 0
    graph.edges.append({q: 0, f: 0})
    graph.errors[[q, f]] *= 0.5
    graph.errors = np.append(graph.errors, graph.errors[q])


# hint: Your code gives the new node the error 0. Give it the error of q, after the decay.
# share: 0.7
def slip_error_zero(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, 0)


# hint: Your code gives the new node the error of q from before the decay. Apply the decay first.
# share: 0.7
def slip_error_before_decay(graph, error_decay):
    q = int(np.argmax(graph.errors))
    f = max(graph.edges[q], key=lambda n: graph.errors[n])
    graph.positions = np.vstack([graph.positions, (graph.positions[q] + graph.positions[f]) / 2])
    new = len(graph.edges)
    del graph.edges[q][f], graph.edges[f][q]
    graph.edges[q][new] = graph.edges[f][new] = 0
    graph.edges.append({q: 0, f: 0})
    graph.errors = np.append(graph.errors, graph.errors[q])
    graph.errors[[q, f]] *= error_decay


# hint: Your code gives the new node the mean of the errors of q and f. Give it the error of q, after the
#   decay.
# share: 0.7
def slip_mean_error(graph, error_decay):
    q = int(np.argmax(graph.errors))
    f = max(graph.edges[q], key=lambda n: graph.errors[n])
    graph.positions = np.vstack([graph.positions, (graph.positions[q] + graph.positions[f]) / 2])
    new = len(graph.edges)
    del graph.edges[q][f], graph.edges[f][q]
    graph.edges[q][new] = graph.edges[f][new] = 0
    graph.edges.append({q: 0, f: 0})
    graph.errors[[q, f]] *= error_decay
    graph.errors = np.append(graph.errors, graph.errors[[q, f]].mean())


# hint: Your code can take a node that is not a neighbour as f when errors are equal. Keep the neighbour's
#   index, and do not look it up by its error.
# share: 0.85
def slip_f_by_value(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = err.tolist().index(max(err[n] for n in e[q]))
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])


# hint: Your code fails when all neighbours of q have the error 0. Start the search for f from one of the
#   neighbours.
# share: 0.85
def slip_zero_error_neighbours(graph, error_decay):
    q = int(np.argmax(graph.errors))
    f, best = None, 0
    for n in graph.edges[q]:
        if graph.errors[n] > best:
            f, best = n, graph.errors[n]
    graph.positions = np.vstack([graph.positions, (graph.positions[q] + graph.positions[f]) / 2])
    new = len(graph.edges)
    del graph.edges[q][f], graph.edges[f][q]
    graph.edges[q][new] = graph.edges[f][new] = 0
    graph.edges.append({q: 0, f: 0})
    graph.errors[[q, f]] *= error_decay
    graph.errors = np.append(graph.errors, graph.errors[q])


# hint: Your code fails on points with three coordinates. Compute with whole rows of graph.positions.
# share: 0.8
def slip_two_dimensions(graph, error_decay):
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = (
        np.vstack([p, [(p[q, k] + p[f, k]) / 2 for k in (0, 1)]]),
        np.append(err, err[q]),
    )


# hint: Your code returns a changed copy of the graph. Change the graph that you are given: a returned value
#   is ignored.
# share: 0.5
def slip_copy(graph, error_decay):
    graph = copy.deepcopy(graph)
    p, err, e, new = graph.positions, graph.errors, graph.edges, len(graph.edges)
    q = int(err.argmax())
    f = max(e[q], key=err.item)
    del e[q][f], e[f][q]
    e[q][new] = e[f][new] = 0
    e.append({q: 0, f: 0})
    err[[q, f]] *= error_decay
    graph.positions, graph.errors = np.vstack([p, (p[q] + p[f]) / 2]), np.append(err, err[q])
    return graph


def empty_nothing(graph, error_decay):
    """Leaves the graph as it is."""
    return graph


def empty_constant(graph, error_decay):
    return 0

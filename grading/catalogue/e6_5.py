import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import lil_matrix
from scipy.sparse.csgraph import connected_components


def right_breadth_first(graph):
    """Breadth first over a growing list, from the last node backwards."""
    seen, parts = set(), []
    for start in reversed(range(len(graph.edges))):
        if start in seen:
            continue
        seen.add(start)
        part = [start]
        for node in part:
            for n in graph.edges[node]:
                if n not in seen:
                    seen.add(n)
                    part.append(n)
        parts.append(part)
    return parts


def right_scipy_arrays(graph):
    """SciPy's connected components, as a list of arrays."""
    if not graph.edges:
        return []
    links = lil_matrix((len(graph.edges),) * 2)
    for i, near in enumerate(graph.edges):
        for j in near:
            links[i, j] = 1
    count, labels = connected_components(links.tocsr(), directed=False)
    return [np.flatnonzero(labels == c) for c in range(count)]


def right_union_find_tuples(graph):
    """Union-find with path halving; a tuple of tuples."""
    parent, groups = list(range(len(graph.edges))), {}

    def find(i):
        while parent[i] != i:
            parent[i] = parent[parent[i]]
            i = parent[i]
        return i

    for i, near in enumerate(graph.edges):
        for j in near:
            a, b = find(i), find(j)
            parent[a] = b
    for i in range(len(parent)):
        groups.setdefault(find(i), []).append(i)
    return tuple(map(tuple, groups.values()))


def right_frontier_sets(graph):
    """Grows sets a frontier at a time; largest first; prints."""
    left, parts = set(range(len(graph.edges))), []
    while left:
        part, frontier = set(), {left.pop()}
        while frontier:
            part |= frontier
            frontier = {j for i in frontier for j in graph.edges[i]} - part
        left -= part
        parts.append(part)
    print(len(parts), "components")
    return sorted(parts, key=len, reverse=True)


def right_java_union_find_class(graph):
    """A nested union-find class with path halving; returns a tuple of tuples."""

    class UnionFind:
        def __init__(self, size):
            self.parent = list(range(size))

        def findRoot(self, node):
            while self.parent[node] != node:
                self.parent[node] = self.parent[self.parent[node]]
                node = self.parent[node]
            return node

    forest = UnionFind(len(graph.edges))
    for i in range(len(graph.edges)):
        for j in graph.edges[i].keys():
            rootA, rootB = forest.findRoot(i), forest.findRoot(j)
            forest.parent[rootA] = rootB
    componentMap = {}
    for i in range(len(graph.edges) - 1, -1, -1):
        componentMap.setdefault(forest.findRoot(i), []).append(i)
    return tuple(tuple(members) for members in componentMap.values())


def right_scipy_disjoint_set(graph):
    """Merges the ends of each edge in SciPy's DisjointSet."""
    groups = DisjointSet(range(len(graph.edges)))
    for i, neighbours in enumerate(graph.edges):
        for j in neighbours:
            groups.merge(i, j)
    return groups.subsets()


def right_label_sweeps(graph):
    """Spreads the smallest label until nothing changes."""
    label, before = list(range(len(graph.edges))), None
    while label != before:
        before = label.copy()
        for i, links in enumerate(graph.edges):
            label[i] = min(label[n] for n in [i, *links])
    return [[i for i, links in enumerate(label) if links == k] for k in set(label)]


def right_recursive(graph):
    """Depth first, by recursion."""
    seen = set()

    def visit(i, part):
        seen.add(i)
        part.append(i)
        for j in graph.edges[i]:
            if j not in seen:
                visit(j, part)
        return part

    return [visit(i, []) for i in range(len(graph.edges)) if i not in seen]


def right_dicts_of_nodes(graph):
    """Each component is a dict whose keys are its nodes, with the node from which each was reached."""
    parts, seen = [], set()
    for start in range(len(graph.edges)):
        if start not in seen:
            part, stack = {start: None}, [start]
            while stack:
                node = stack.pop()
                fresh = graph.edges[node].keys() - part.keys()
                part.update(dict.fromkeys(fresh, node))
                stack.extend(fresh)
            seen.update(part)
            parts.append(part)
    return parts


# hint: Your code leaves out the component of node 0. Check where your loop starts.
# share: 0.6
def slip_first_missing(graph):
    from scipy.sparse import lil_matrix
    from scipy.sparse.csgraph import connected_components as conncomp

    N = len(graph.edges)
    A = lil_matrix((N, N))
    for i in range(N):
        for j in graph.edges[i]:
            A[i, j] = 1
    [K, bins] = conncomp(A.tocsr(), directed=False)
    return [np.flatnonzero(bins == k) for k in range(1, K)]


# hint: Your code returns only the component of node 0. Start a new search from each node that has not been
#   reached.
# share: 0.5
def slip_first_only(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start not in seen:
            part = [start]
            for node in part:
                part += [n for n in graph.edges[node] if n not in part]
            seen.update(part)
            parts.append(part)
    return parts[:1]


# hint: Your code collects only the direct neighbours of a node. Follow the edges until no new node is
#   reached.
# share: 0.25
def wrong_neighbours_only(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start not in seen:
            part = [start]
            for node in [start]:
                part += [n for n in graph.edges[node] if n not in part]
            seen.update(part)
            parts.append(part)
    return parts


# hint: wrong_neighbours_only
# share: 0.25
def wrong_unseen_neighbours_only(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start not in seen:
            part = [start]
            for node in [start]:
                part += [n for n in graph.edges[node] if n not in seen]
            seen.update(part)
            parts.append(part)
    return parts


# hint: wrong_neighbours_only
# share: 0.25
def wrong_every_neighbourhood(graph):
    return [[node, *links] for node, links in enumerate(graph.edges)]


# hint: Your code splits nodes that a path connects. When an edge joins two groups, merge them, and continue
#   until nothing changes.
# share: 0.4
def wrong_never_merges(graph):
    parts = []
    for i, near in enumerate(graph.edges):
        for part in parts:
            if not part.isdisjoint(near):
                part.add(i)
                break
        else:
            parts.append({i})
    return parts


# hint: wrong_never_merges
# share: 0.4
def wrong_one_pass_of_labels(graph):
    label = np.arange(len(graph.edges))
    for i, neighbours in enumerate(graph.edges):
        group = [i, *neighbours]
        label[group] = label[group].min()
    return [np.flatnonzero(label == c) for c in np.unique(label)]


# hint: Your code repeats a node when the graph has a cycle. Mark a node as seen when you first reach it,
#   and skip it after that.
# share: 0.7
def slip_duplicates_in_cycles(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start not in seen:
            stack, part = [start], []
            while stack:
                node = stack.pop()
                seen.add(node)
                part.append(node)
                stack.extend(n for n in graph.edges[node] if n not in seen)
            parts.append(part)
    return parts


# hint: Your code returns the same nodes several times. Start a search only from a node that is in no
#   component yet.
# share: 0.6
def slip_once_per_node(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start not in parts:
            part = [start]
            for node in part:
                part += [n for n in graph.edges[node] if n not in part]
            seen.update(part)
            parts.append(part)
    return parts


# hint: Your code leaves out the first node of each component. Add the node from which the search starts.
# share: 0.5
def slip_start_missing(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start not in seen:
            part = [start]
            for node in part:
                part += [n for n in graph.edges[node] if n not in part]
            seen.update(part)
            parts.append(part[1:])
    return parts


# hint: Your code puts the nodes of earlier components in each later one. Start a new collection for each
#   component.
# share: 0.5
def slip_accumulated(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start not in seen:
            part = [start]
            for node in part:
                part += [n for n in graph.edges[node] if n not in part]
            seen.update(part)
            parts.append(list(seen))
    return parts


# hint: Your code uses the ages of the edges as node indices. The neighbours are the keys of
#   graph.edges[node].
# share: 0.4
def wrong_ages_for_nodes(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start not in seen:
            part = [start]
            for node in part:
                part += [n for n in graph.edges[node].values() if n not in part]
            seen.update(part)
            parts.append(part)
    return parts


# hint: Your code leaves out nodes without edges. Return each as a component of its own.
# share: 0.8
def slip_drops_lone_nodes(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start in seen or not graph.edges[start]:
            continue
        seen.add(start)
        part = [start]
        for node in part:
            for n in graph.edges[node]:
                if n not in seen:
                    seen.add(n)
                    part.append(n)
        parts.append(part)
    return parts


# hint: Your code ignores edges of age 0. Count every edge, and do not use its age as a condition or a
#   matrix entry.
# share: 0.6
def slip_ages_as_weights(graph):
    links = lil_matrix((len(graph.edges),) * 2)
    for i, near in enumerate(graph.edges):
        for j, age in near.items():
            links[i, j] = age
    count, labels = connected_components(links.tocsr(), directed=False)
    return [np.flatnonzero(labels == c).tolist() for c in range(count)]


# hint: Your code returns a flat list of nodes when there is one component. Return a list that holds that
#   component.
# share: 0.8
def slip_unwrapped(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start not in seen:
            part = [start]
            for node in part:
                part += [n for n in graph.edges[node] if n not in part]
            seen.update(part)
            parts.append(part)
    return parts if len(parts) > 1 else parts[0]


# hint: Your code returns a generator, which has no len(). Return a list.
# share: 0.75
def slip_generator(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start not in seen:
            part = [start]
            for node in part:
                part += [n for n in graph.edges[node] if n not in part]
            seen.update(part)
            parts.append(part)
    yield from parts


# hint: Your code returns one flat list of numbers. Return a list of components, each a collection of node
#   indices.
# share: 0.5
def slip_labels(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start not in seen:
            part = [start]
            for node in part:
                part += [n for n in graph.edges[node] if n not in part]
            seen.update(part)
            parts.append(part)
    return [next(k for k, part in enumerate(parts) if n in part) for n in sorted(seen)]


# hint: changes_arguments
# share: 0.6
def slip_consumes_edges(graph):
    seen, parts = set(), []
    for start in range(len(graph.edges)):
        if start in seen:
            continue
        seen.add(start)
        part = [start]
        for node in part:
            for n in [graph.edges[node].popitem()[0] for _ in range(len(graph.edges[node]))]:
                if n not in seen:
                    seen.add(n)
                    part.append(n)
        parts.append(part)
    return parts


# hint: keeps_state
# share: 0.75
def slip_default_argument(graph, seen=set()):
    parts = []
    for start in range(len(graph.edges)):
        if start not in seen:
            part = [start]
            for node in part:
                part += [n for n in graph.edges[node] if n not in part]
            seen.update(part)
            parts.append(part)
    return parts


def empty_one_component(graph):
    """All nodes in one component."""
    return [list(range(len(graph.edges)))]


def empty_singletons(graph):
    """Each node alone."""
    return [[node] for node in range(len(graph.edges))]


def empty_echo(graph):
    return graph.edges

import numpy as np
import scipy.linalg
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA, IncrementalPCA, KernelPCA, TruncatedSVD
from sklearn.preprocessing import StandardScaler, normalize


def right_pca_then_slice(vectors, explained_var=0.99):
    """A full PCA, cut where the running share reaches the target, with a debug print."""
    x = vectors.toarray() if sparse.issparse(vectors) else np.asarray(vectors)
    pca = PCA(svd_solver="full")
    z = pca.fit_transform(x)
    k = int((pca.explained_variance_ratio_.cumsum() < explained_var).sum()) + 1
    print("keeping", k, "of", z.shape[1])
    return z[:, :k]


def right_svd_random_signs(vectors, explained_var=0.99):
    """SciPy's SVD, with each column given a random sign."""
    x = vectors.toarray() if sparse.issparse(vectors) else np.asarray(vectors)
    u, s, _ = scipy.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    z = (u * s)[:, : np.searchsorted(np.cumsum(s**2) / np.sum(s**2), explained_var) + 1]
    return z * np.random.default_rng().choice([-1, 1], z.shape[1])


def right_gram_matrix(vectors, explained_var=0.99):
    """Eigendecomposition of the doubly centred Gram matrix of the sparse rows."""
    x = sparse.csr_matrix(vectors, dtype=float)
    centre = np.eye(x.shape[0]) - 1 / x.shape[0]
    values, axes = np.linalg.eigh(centre @ (x @ x.T).toarray() @ centre)
    columns, kept = [], 0.0
    for value, axis in zip(values[::-1], axes.T[::-1]):
        columns.append(axis * np.sqrt(max(value, 0)))
        kept += value
        if kept >= explained_var * values.sum():
            break
    return np.column_stack(columns)


def right_truncated_svd_uncentred(vectors, explained_var=0.99):
    """TruncatedSVD without centring, as the README allows, cut by its own variance shares."""
    x = sparse.csr_matrix(vectors, dtype=float)
    if x.shape[1] == 1:
        return x.toarray()
    svd = TruncatedSVD(n_components=min(x.shape), random_state=0)
    z = svd.fit_transform(x)
    return z[:, : int((svd.explained_variance_ratio_.cumsum() < explained_var).sum()) + 1]


def right_classical_scaling_float32(vectors, explained_var=0.99):
    """Classical scaling of the pairwise distances, returned as float32."""
    x = vectors.toarray() if sparse.issparse(vectors) else np.asarray(vectors)
    d = squareform(pdist(x, "sqeuclidean"))
    u, values, _ = np.linalg.svd(-(d - d.mean(axis=0) - d.mean(axis=1)[:, None] + d.mean()) / 2)
    k = int((values.cumsum() < explained_var * values.sum()).sum()) + 1
    return (u * np.sqrt(values))[:, :k].astype(np.float32)


def right_refit_until_enough(vectors, explained_var=0.99):
    """Refits PCA with one more component until the share is reached."""
    x = vectors.toarray() if sparse.issparse(vectors) else np.asarray(vectors)
    for k in range(1, min(x.shape) + 1):
        pca = PCA(k, svd_solver="full").fit(x)
        if pca.explained_variance_ratio_.sum() >= explained_var:
            break
    return pca.transform(x)


def right_drop_weakest_matrix(vectors, explained_var=0.99):
    """Projects on all axes, drops the weakest while enough remains, and returns an np.matrix."""
    x = np.array(vectors.toarray() if sparse.issparse(vectors) else vectors, dtype=float)
    x -= x.mean(axis=0)
    z = x @ np.linalg.svd(x, full_matrices=False)[2].T
    while z.shape[1] > 1 and (z[:, :-1] ** 2).sum() >= explained_var * (x**2).sum():
        z = z[:, :-1]
    return np.asmatrix(z)


def right_matlab_cmdscale(vectors, explained_var=0.99):
    """Classical scaling of the squared distances, which gives the principal coordinates."""
    X = vectors.toarray() if sparse.issparse(vectors) else np.array(vectors)
    J = np.eye(len(X)) - 1 / len(X)
    L, V = np.linalg.eigh(-0.5 * J @ squareform(pdist(X, "sqeuclidean")) @ J)
    L, V = np.flipud(L).clip(0), np.fliplr(V)
    k = np.nonzero(np.cumsum(L) >= explained_var * L.sum())[0][0] + 1
    return V[:, :k] @ np.diag(np.sqrt(L[:k]))


def right_java_deflation(vectors, explained_var=0.99):
    """Peels off one component at a time until the residual is small enough."""
    residual = (vectors.toarray() if sparse.issparse(vectors) else np.array(vectors)).astype(float)
    residual -= residual.mean(axis=0)
    allowed, columns = (1 - explained_var) * np.sum(residual**2), []
    while True:
        values, axes = np.linalg.eigh(residual @ residual.T)
        top = axes[:, -1]
        columns.append(top * np.sqrt(values[-1]))
        residual -= np.outer(top, top @ residual)
        if np.sum(residual**2) <= allowed:
            return np.column_stack(columns)


def right_golf_kernel_pca(vectors, explained_var=0.99):
    """Linear KernelPCA, cut with a boolean mask on the variance before each column."""
    Z = KernelPCA().fit_transform(sparse.csr_matrix(vectors, dtype=float).toarray())
    v = Z.var(0)
    return Z[:, v.cumsum() - v < explained_var * v.sum()]


def right_incremental_with_report(vectors, explained_var=0.99):
    """IncrementalPCA in one batch, with a printed bar chart and flipped signs."""
    X = sparse.csr_matrix(vectors, dtype=float).toarray()
    model = IncrementalPCA(batch_size=len(X)).fit(X)
    for k, share in enumerate(np.cumsum(model.explained_variance_ratio_), 1):
        print(f"PC{k:<3}▕{'▓' * int(share * 30):<30}▏{share:.1%}")
        if share >= explained_var:
            break
    return -model.transform(X)[:, :k]


def right_dense_only(vectors, explained_var=0.99):
    """Is written for a 4.2 that returns a dense array."""
    return PCA(explained_var).fit_transform(vectors)


def right_sparse_only(vectors, explained_var=0.99):
    """Is written for a 4.2 that returns a sparse matrix."""
    return PCA(explained_var).fit_transform(vectors.toarray())


def right_covariance(vectors, explained_var=0.99):
    """Suits a 4.2 with few features; it projects the vectors without centring them."""
    values, axes = np.linalg.eigh(np.cov(vectors, rowvar=False))
    k = np.searchsorted(np.cumsum(values[::-1]) / values.sum(), explained_var) + 1
    return vectors @ axes[:, ::-1][:, :k]


def right_truncated_svd_sorted(vectors, explained_var=0.99):
    """TruncatedSVD with one component fewer than it allows, sorted by variance."""
    svd = TruncatedSVD(min(vectors.shape) - 1)
    z, order = svd.fit_transform(vectors), np.argsort(-svd.explained_variance_ratio_)
    return z[:, order[: np.searchsorted(svd.explained_variance_ratio_[order].cumsum(), explained_var) + 1]]


def right_truncated_svd_refitted(vectors, explained_var=0.99):
    """Refits TruncatedSVD with one more component until the share is reached."""
    for k in range(1, vectors.shape[1]):
        svd = TruncatedSVD(k).fit(vectors)
        if svd.explained_variance_ratio_.sum() >= explained_var:
            break
    return svd.transform(vectors)


# hint: Your code keeps one component too few. Also keep the one that reaches explained_var.
# share: 0.7
def slip_one_too_few(vectors, explained_var=0.99):
    """Uses the index of the last needed component as their number."""
    pca = PCA(svd_solver="full")
    z = pca.fit_transform(vectors.toarray() if sparse.issparse(vectors) else vectors)
    return z[:, : np.argmax(pca.explained_variance_ratio_.cumsum() >= explained_var)]


# hint: slip_one_too_few
# share: 0.7
def slip_one_too_few_but_one(vectors, explained_var=0.99):
    """Stops before the share is reached, but keeps one column."""
    z = PCA().fit_transform(vectors)
    variances = z.var(axis=0, ddof=1)
    shares = variances / variances.sum()
    return z[:, : max(1, np.searchsorted(shares.cumsum(), explained_var))]


# hint: Your code keeps one component too many. Stop as soon as explained_var is reached.
# share: 0.7
def slip_one_too_many(vectors, explained_var=0.99):
    """Adds 1 twice."""
    z = PCA().fit_transform(vectors)
    variances = z.var(axis=0, ddof=1)
    shares = variances / variances.sum()
    return z[:, : np.searchsorted(shares.cumsum(), explained_var) + 2]


# hint: Your code keeps 99% of the variance, whatever explained_var is. Use the parameter.
# share: 0.7
def slip_share_ignored(vectors, explained_var=0.99):
    """Always keeps 99 per cent."""
    x = vectors.toarray() if sparse.issparse(vectors) else vectors
    return PCA(0.99, svd_solver="full").fit_transform(x)


# hint: Your code keeps 95% of the variance by default. Keep the default of 0.99.
# share: 0.85
def slip_default_95(vectors, explained_var=0.95):
    """Has 0.95 as its default."""
    return PCA(explained_var).fit_transform(vectors)


# hint: Your code keeps two components where one is enough. Keep the fewest.
# share: 0.85
def slip_at_least_two(vectors, explained_var=0.99):
    """Keeps two components for the plot, even where one is enough."""
    pca = PCA(svd_solver="full")
    z = pca.fit_transform(vectors.toarray() if sparse.issparse(vectors) else vectors)
    return z[:, : max(2, np.argmax(pca.explained_variance_ratio_.cumsum() >= explained_var) + 1)]


# hint: Your code accepts a share that is just below explained_var. Compare the shares without rounding them.
# share: 0.8
def slip_rounded_shares(vectors, explained_var=0.99):
    """Rounds the running share to two decimals before comparing."""
    pca = PCA(svd_solver="full")
    z = pca.fit_transform(vectors.toarray() if sparse.issparse(vectors) else vectors)
    return z[:, : np.argmax(pca.explained_variance_ratio_.cumsum().round(2) >= explained_var) + 1]


# hint: changes_arguments
# share: 0.85
def slip_centred_in_place(vectors, explained_var=0.99):
    """Centres the caller's array."""
    vectors -= vectors.mean(axis=0)
    return PCA(explained_var).fit_transform(vectors)


# hint: Your code returns the columns in reverse order. Put the strongest component first.
# share: 0.7
def slip_weakest_first(vectors, explained_var=0.99):
    """Keeps the right components in eigh's rising order."""
    x = vectors.toarray() if sparse.issparse(vectors) else np.asarray(vectors)
    x = x - x.mean(axis=0)
    values, axes = np.linalg.eigh(x @ x.T)
    k = np.argmax(values[::-1].cumsum() >= explained_var * values.sum()) + 1
    return axes[:, -k:] * np.sqrt(values[-k:])


# hint: Your code measures variance from the origin. Subtract the mean row before you compute the shares.
# share: 0.6
def slip_not_centred(vectors, explained_var=0.99):
    """Measures the shares from the origin."""
    u, s, _ = np.linalg.svd(vectors, full_matrices=False)
    k = np.searchsorted(np.cumsum(s**2) / np.sum(s**2), explained_var) + 1
    return (u * s)[:, :k]


# hint: Your code subtracts each row's mean. Subtract each column's mean, with axis=0.
# share: 0.5
def slip_rows_centred(vectors, explained_var=0.99):
    """Subtracts each person's own mean."""
    u, s, _ = np.linalg.svd(vectors - vectors.mean(axis=1, keepdims=True), full_matrices=False)
    k = np.searchsorted(np.cumsum(s**2) / np.sum(s**2), explained_var) + 1
    return (u * s)[:, :k]


# hint: Your code computes shares of the singular values. Square them to get shares of the variance.
# share: 0.6
def slip_unsquared_singular_values(vectors, explained_var=0.99):
    """Takes the singular values for variances."""
    x = vectors.toarray() if sparse.issparse(vectors) else np.asarray(vectors)
    u, s, _ = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    return (u * s)[:, : np.searchsorted(s.cumsum() / s.sum(), explained_var) + 1]


# hint: Your code compares the variances themselves with explained_var. Use their shares of the total, as in
#   explained_variance_ratio_.
# share: 0.6
def slip_variances(vectors, explained_var=0.99):
    """Adds up variances."""
    z = PCA().fit_transform(vectors)
    variances = z.var(axis=0, ddof=1)
    return z[:, : np.searchsorted(variances.cumsum(), explained_var) + 1]


# hint: Your code judges each component by its own share. Add up the shares of the leading components.
# share: 0.5
def slip_own_shares(vectors, explained_var=0.99):
    """Keeps each component whose own share is above the rest."""
    z = PCA().fit_transform(vectors)
    variances = z.var(axis=0, ddof=1)
    shares = variances / variances.sum()
    return z[:, : max(1, np.sum(shares > 1 - explained_var))]


# hint: Your code looks for one component that reaches explained_var alone. Add up the shares of the leading
#   components.
# share: 0.5
def slip_no_running_total(vectors, explained_var=0.99):
    """Looks for one component that reaches the share."""
    z = PCA().fit_transform(vectors)
    variances = z.var(axis=0, ddof=1)
    shares = variances / variances.sum()
    return z[:, : np.argmax(shares >= explained_var) + 1]


# hint: Your code keeps all components. Keep the fewest that reach explained_var.
# share: 0.5
def slip_all_kept(vectors, explained_var=0.99):
    """Keeps every component."""
    z = PCA().fit_transform(vectors)
    variances = z.var(axis=0, ddof=1)
    return z[:, : len(variances)]


# hint: Your code always keeps two components. Keep the fewest that reach explained_var.
# share: 0.4
def wrong_always_two(vectors, explained_var=0.99):
    """Keeps two components, as for a plot."""
    z = PCA().fit_transform(vectors)
    variances = z.var(axis=0, ddof=1)
    return z[:, : min(2, len(variances))]


# hint: Your code scales every column of the result to the same variance. Return the coordinates without
#   rescaling: with an SVD, U times S.
# share: 0.7
def slip_whitened(vectors, explained_var=0.99):
    """Rescales each column to unit variance."""
    x = vectors.toarray() if sparse.issparse(vectors) else vectors
    return PCA(explained_var, svd_solver="full", whiten=True).fit_transform(x)


# hint: slip_whitened
# share: 0.6
def slip_u_alone(vectors, explained_var=0.99):
    """Leaves out the singular values."""
    u, s, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    k = np.searchsorted(np.cumsum(s**2) / np.sum(s**2), explained_var) + 1
    return u[:, :k]


# hint: Your code scales the features to equal variance first. Only centre them.
# share: 0.5
def slip_standardised_first(vectors, explained_var=0.99):
    """Standardises the features before PCA."""
    x = vectors.toarray() if sparse.issparse(vectors) else vectors
    return PCA(explained_var, svd_solver="full").fit_transform(StandardScaler().fit_transform(x))


# hint: Your code scales each person's vector to length 1 first. Use the vectors as they are.
# share: 0.5
def slip_unit_rows_first(vectors, explained_var=0.99):
    """Scales each person to unit length before PCA."""
    x = vectors.toarray() if sparse.issparse(vectors) else vectors
    return PCA(explained_var, svd_solver="full").fit_transform(normalize(x))


# hint: Your code projects on the columns of the SVD's third result. The components are its rows, so transpose
#   it.
# share: 0.5
def slip_matlab_svd_v(vectors, explained_var=0.99):
    """Takes the third result of svd for V, as in MATLAB, and projects on its columns."""
    X = sparse.csr_matrix(vectors, dtype=float).toarray()
    X = X - X.mean(0)
    U, S, V = np.linalg.svd(X)
    k = np.argmax(np.cumsum(S**2) / np.sum(S**2) >= explained_var) + 1
    return X @ V[:, :k]


# hint: Your code returns complex numbers, as np.linalg.eig does. Use np.linalg.eigh, whose results are real.
# share: 0.75
def slip_complex(vectors, explained_var=0.99):
    """Uses eig on the covariance matrix."""
    values, axes = np.linalg.eig(np.cov(vectors.T))
    order = np.argsort(-values.real)
    k = np.searchsorted(values.real[order].cumsum() / values.real.sum(), explained_var) + 1
    return (vectors - vectors.mean(axis=0)) @ axes[:, order[:k]]


# hint: Your code returns a sparse matrix. Return a dense array.
# share: 0.75
def slip_sparse_result(vectors, explained_var=0.99):
    """Returns a sparse matrix."""
    return sparse.csr_matrix(PCA(explained_var).fit_transform(vectors))


# hint: Your code returns the components' directions. Return each person's coordinates on them.
# share: 0.4
def wrong_directions(vectors, explained_var=0.99):
    """Returns the components themselves."""
    return PCA(explained_var).fit(vectors).components_


# hint: Your code maps the result back to the original features. Return the coordinates on the components.
# share: 0.5
def slip_projected_back(vectors, explained_var=0.99):
    """Maps the coordinates back."""
    pca = PCA(explained_var)
    return pca.inverse_transform(pca.fit_transform(vectors))


# hint: Your code keeps the input's columns with the most variance. A principal component mixes all columns,
#   so project the vectors on it.
# share: 0.25
def wrong_selects_features(vectors, explained_var=0.99):
    """Keeps the original columns of most variance instead of rotating."""
    x = vectors.toarray() if sparse.issparse(vectors) else np.asarray(vectors)
    variance = x.var(axis=0)
    order = np.argsort(-variance)
    k = np.searchsorted(variance[order].cumsum() / variance.sum(), explained_var) + 1
    return (x - x.mean(axis=0))[:, order[:k]]


def empty_echo(vectors, explained_var=0.99):
    """Returns the input as a dense array."""
    return vectors.toarray() if sparse.issparse(vectors) else np.array(vectors)


def empty_zeros(vectors, explained_var=0.99):
    return np.zeros((len(vectors), 2))

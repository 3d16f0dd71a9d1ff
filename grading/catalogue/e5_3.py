import math

import numpy as np
from scipy.stats import norm


def right_loops(distances, sigma):
    """A loop over ndindex with math.exp."""
    result = np.zeros(distances.shape)
    for index in np.ndindex(distances.shape):
        d = float(distances[index])
        if d == 0:
            result[index] = 1
        elif sigma > 0:
            z = d / sigma
            result[index] = math.exp(-z * z / 2)
    return result


def right_integer_mask(distances, sigma):
    """Vectorised; gives integer ones and zeros for sigma 0."""
    if not sigma:
        return np.where(distances == 0, 1, 0)
    return np.asarray(np.exp(-0.5 * np.square(distances.astype(float) / sigma)))


def right_normal_density(distances, sigma):
    """The normal density divided by its peak; prints."""
    print("sigma =", sigma)
    if sigma == 0:
        return np.array(distances == 0, dtype=float)
    return np.asarray(norm.pdf(distances.astype(float) / sigma) / norm.pdf(0))


def right_patch_zero_over_zero(distances, sigma):
    """Lets NumPy divide by zero, then sets h to 1 where d is 0."""
    with np.errstate(all="ignore"):
        h = np.exp(-((distances.astype(float) / abs(sigma)) ** 2) / 2)
    return np.where(distances == 0, 1.0, h)


def right_java_flat_while(distances, sigma):
    """Walks a flat copy with a while loop and math.exp, then restores the shape."""
    values = np.ravel(distances).tolist()
    output = [0.0] * len(values)
    i = 0
    while i < len(values):
        if values[i] == 0:
            output[i] = 1.0
        elif sigma > 0:
            ratio = float(values[i]) / float(sigma)
            output[i] = math.exp(-0.5 * ratio * ratio)
        i += 1
    return np.array(output).reshape(np.shape(distances))


def right_power_of_e(distances, sigma):
    """Raises e to a power, and gives booleans for sigma 0."""
    if sigma == 0:
        return distances == 0
    return np.e ** (-distances * distances / sigma / sigma / 2)


def right_single_precision(distances, sigma):
    """Returns float32."""
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp(-(distances**2) / (2 * sigma**2)).astype(np.float32)


def right_epsilon(distances, sigma):
    """Adds a negligible amount to the denominator, which also covers sigma 0."""
    return np.exp(-(distances**2) / (2 * sigma**2 + 1e-12))


# hint: Your code divides by 0 when sigma is 0. Treat that case separately: 1 where the distance is 0, and 0
#   elsewhere.
# share: 0.8
def slip_no_zero_case(distances, sigma):
    return np.exp(-(distances.astype(float) ** 2) / (2 * sigma**2))


# hint: Your code returns an identity matrix when sigma is 0. Keep the shape of `distances`, with 1 where
#   the distance is 0.
# share: 0.75
def slip_zero_case_identity(distances, sigma):
    if sigma == 0:
        return np.eye(len(distances))
    return np.exp(-(distances.astype(float) ** 2) / (2 * sigma**2))


# hint: Your code returns only zeros when sigma is 0. Return 1 where the distance is 0.
# share: 0.8
def slip_zero_gives_zeros(distances, sigma):
    if sigma == 0:
        return np.zeros(distances.shape)
    return np.exp(-(distances**2) / (2 * sigma**2))


# hint: Your code returns only ones when sigma is 0. Return 0 where the distance is not 0.
# share: 0.8
def slip_zero_gives_ones(distances, sigma):
    if sigma == 0:
        return np.ones(distances.shape)
    return np.exp(-(distances**2) / (2 * sigma**2))


# hint: Your code returns one number when sigma is 0. Return an array with the shape of `distances`.
# share: 0.75
def slip_zero_single_number(distances, sigma):
    if sigma == 0:
        return 1.0
    return np.exp(-(distances**2) / (2 * sigma**2))


# hint: Your code raises a ValueError when sigma is 0. Compare each distance with 0, and return an array.
# share: 0.75
def slip_zero_if_on_array(distances, sigma):
    if sigma == 0:
        return 1.0 if distances == 0 else 0.0
    return np.exp(-(distances**2) / (2 * sigma**2))


# hint: Your code gives 1 to the smallest distance when sigma is 0. Give 1 only to a distance of 0.
# share: 0.9
def slip_smallest_wins(distances, sigma):
    if sigma == 0:
        return (distances == distances.min()) * 1.0
    return np.exp(-0.5 * (distances / sigma) ** 2)


# hint: changes_arguments
# share: 0.75
def slip_squares_in_place(distances, sigma):
    d = np.asarray(distances, dtype=float)
    if sigma == 0:
        return (d == 0) * 1.0
    d **= 2
    return np.exp(-d / (2 * sigma**2))


# hint: Your code divides by 4 sigma². Square only sigma: `2 * sigma**2`.
# share: 0.6
def slip_two_sigma_squared(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp(-((distances / (2 * sigma)) ** 2))


# hint: Your code divides by sigma² alone. Divide by `2 * sigma**2`.
# share: 0.6
def slip_no_two(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp(-(distances**2) / sigma**2)


# hint: Your code does not square sigma. Divide by `2 * sigma**2`.
# share: 0.6
def slip_sigma_not_squared(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp(-(distances**2) / (2 * sigma))


# hint: Your code multiplies by sigma², as `d**2 / 2 * sigma**2` does. Put parentheses around the
#   denominator.
# share: 0.6
def slip_times_sigma(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp(-(distances**2) / 2 * sigma**2)


# hint: Your code does not square the distance. Use `d**2` in the exponent.
# share: 0.6
def slip_distance_not_squared(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp(-distances / (2 * sigma**2))


# hint: slip_distance_not_squared
# share: 0.6
def slip_doubled(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp(-distances * 2 / (2 * sigma**2))


# hint: Your code squares neither the distance nor sigma. Square both.
# share: 0.4
def wrong_nothing_squared(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp(-distances / (2 * sigma))


# hint: Your code divides after `exp`. Divide inside the exponent.
# share: 0.5
def slip_divided_outside(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp(-(distances**2)) / (2 * sigma**2)


# hint: Your code has a positive exponent, so h grows with the distance. Square first, then negate.
# share: 0.5
def slip_sign(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp((-distances) ** 2 / (2 * sigma**2))


# hint: Your code returns the normal density. Leave out its constant factor, so that h is 1 at distance 0.
# share: 0.5
def slip_density(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return norm.pdf(distances, scale=sigma)


# hint: Your code scales h to add up to 1. Return it as the formula gives it.
# share: 0.5
def slip_sums_to_one(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return (h := np.exp(-(distances**2) / (2 * sigma**2))) / h.sum()


# hint: Your code scales h so that its largest value is 1. Return it as the formula gives it.
# share: 0.85
def slip_divided_by_largest(distances, sigma):
    if sigma == 0:
        return (distances == 0).astype(float)
    h = norm.pdf(distances, scale=sigma)
    return h / h.max()


# hint: Your code sets h to 0 beyond some distance. Use the formula for every distance.
# share: 0.75
def slip_cut_off(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp(-0.5 * (distances / sigma) ** 2) * (distances <= 3 * sigma)


# hint: slip_cut_off
# share: 0.6
def slip_tutorial_radius_cutoff(distances, sigma):
    radius = sigma
    if radius == 0:
        return np.where(distances == 0, 1.0, 0.0)
    # calculate the degree of influence
    influence = np.exp(-(distances.astype(float) ** 2) / (2 * radius**2))
    # only the neurons within the radius are updated
    return np.where(distances <= radius, influence, 0.0)


# hint: Your code treats a small sigma as 0. Use the formula for every sigma above 0.
# share: 0.75
def slip_small_sigma_is_zero(distances, sigma):
    if sigma < 0.5:
        return (distances == 0) * 1.0
    return np.exp(-(distances**2) / (2 * sigma**2))


# hint: Your code loses the fractions of h when the distances are integers. Store h in a float array.
# share: 0.8
def slip_integer_result(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp(-(distances**2) / (2 * sigma**2)).astype(distances.dtype)


# hint: Your code returns a flat array. Keep the shape of `distances`.
# share: 0.85
def slip_flattened(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.exp(-(distances**2) / (2 * sigma**2)).ravel()


# hint: Your code overflows far from the winner. Give `exp` the negative exponent, and do not divide by it.
# share: 0.8
def slip_one_over_exp(distances, sigma):
    if sigma == 0:
        return (distances == 0) * 1.0
    return np.vectorize(lambda d: 1 / math.exp(d**2 / (2 * sigma**2)))(distances)


# hint: Your code loses the fractions of h when the first distance is 0. Use floats; `np.vectorize` needs
#   `otypes=[float]`.
# share: 0.6
def slip_vectorize_from_integer(distances, sigma):
    return np.vectorize(lambda d: 1 if d == 0 else sigma and math.exp(-(d**2) / (2 * sigma**2)))(distances)


def empty_echo(distances, sigma):
    return distances


def empty_ones(distances, sigma):
    """Ones of the right shape."""
    return np.ones(distances.shape)


# hint: Your code gives 1 up to the distance sigma, and 0 beyond it. Use the formula, which falls smoothly.
# share: 0.25
def wrong_step_function(distances, sigma):
    return (distances <= sigma).astype(float)

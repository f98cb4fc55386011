"""The plain training model run by NumPyro, and sampled by NUTS with its standard settings."""

import time
from unittest.mock import patch

import jax
import jax.numpy as jnp
import jax.scipy.special
import numpy as np
import numpyro
from numpyro import distributions
from numpyro.infer import MCMC, NUTS, init_to_value
from numpyro.infer.util import log_density

from regulab.targets.reference import model as plain


class _Sites:
    """In place of the plain model's Unknowns."""

    def normal(self, name, mean, sd, shape=()):
        if 0 in shape:
            return jnp.zeros(shape)
        return numpyro.sample(name, distributions.Normal(mean + jnp.zeros(shape), sd))

    def weights(self, chance, signs, mean, sd):
        if signs.any() or not chance.all():
            raise NotImplementedError("Only the default model's weights are written for NumPyro.")
        which = distributions.Categorical(probs=jnp.stack([chance, 1 - chance], axis=-1))
        zeros = np.zeros(chance.shape)
        kinds = [
            distributions.Normal(zeros + mean, sd),
            distributions.Normal(zeros, plain.SPIKE_SD),
        ]
        return numpyro.sample("weights", distributions.MixtureGeneral(which, kinds))


def _relax(times, target, initial, decay):
    """`kinetics.relax` as a compiled loop."""
    target, rates = jnp.moveaxis(target, -1, 0), np.diff(times)[:, None, None] * decay
    closed = -jnp.expm1(-rates)
    added = target[:-1] * closed + jnp.diff(target, axis=0) * (1 - closed / rates)
    _, rest = jax.lax.scan(
        lambda x, step: (step[0] * x + step[1],) * 2, initial, (1 - closed, added)
    )
    return jnp.moveaxis(jnp.concatenate([initial[None], rest]), 0, -1)


def _program(given):
    basis, special = plain.eigenbasis(given.grid.knot_gaps), jax.scipy.special
    in_jax = {"np": jnp, "expit": special.expit, "log_ndtr": special.log_ndtr, "relax": _relax}

    def program():
        with patch.multiple(plain, eigenbasis=lambda gaps: basis, **in_jax):
            level, variance, _ = plain.training_story(_Sites(), given)
            numpyro.factor("data", plain.log_likelihood(given.data, level, variance).sum())

    return program


def numpyro_log_density(given, values):
    return float(log_density(_program(given), (), {}, values)[0])


def sample_proteins(given, start_values, chains, warm_up, draws):
    """(chains, draws, ...) of protein with mean 1, CPU seconds less compiling, and divergences.

    A first run of a few iterations compiles; its time is taken off that of the real run.
    """

    def run(warm_up, draws):
        sampler = MCMC(
            NUTS(_program(given), init_strategy=init_to_value(values=start_values)),
            num_warmup=warm_up,
            num_samples=draws,
            num_chains=chains,
            chain_method="sequential",
            progress_bar=False,
        )
        start = time.process_time()
        sampler.run(jax.random.key(0))
        samples = jax.device_get(sampler.get_samples())
        return samples, time.process_time() - start, sampler.get_extra_fields()["diverging"].sum()

    overhead = run(1, 1)[1]
    samples, seconds, divergences = run(warm_up, draws)
    each = ({name: values[n] for name, values in samples.items()} for n in range(chains * draws))
    protein = np.array([plain.training_story(plain.Unknowns(values), given)[2] for values in each])
    protein /= plain.mean_over(given.grid, protein)
    shape = chains, draws, *protein.shape[1:]
    return protein.reshape(shape), seconds - overhead, int(divergences)

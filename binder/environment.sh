# Read by both postBuild and start, which have to agree or the kernels compile again.

PYTHON_PREFIX="$(python -c 'import sys; print(sys.prefix)')"

# Kernels, data and fonts are kept outside the home folder, which a JupyterHub replaces.
export XDG_CACHE_HOME="$PYTHON_PREFIX/var/cache"
export JUPYTERLAB_WORKSPACES_DIR="$PYTHON_PREFIX/var/workspaces"

# numba files its kernels under the CPU's name, and the image runs on other machines than the
# one that built it. x86-64-v3 names what they share, vector instructions included.
if grep -qw avx2 /proc/cpuinfo && grep -qw fma /proc/cpuinfo; then
  export NUMBA_CPU_NAME=x86-64-v3
else
  export NUMBA_CPU_NAME=generic
fi
export NUMBA_CPU_FEATURES=""

# BLAS would start a thread for each of the host's cores, of which a student gets one.
export OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1

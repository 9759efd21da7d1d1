# Installs all that the checks and benchmarks need, and puts it on PATH. Needs $root.
# With $torch set, that includes PyTorch.
. "$root/scripts/uv.sh"
. "$root/scripts/browsers.sh"
cd "$root"
npm install --silent --no-audit --no-fund
uv sync --quiet --inexact
# Through pip's interface, which keeps a build of PyTorch that is already installed.
[ -z "${torch:-}" ] || uv pip install --quiet --python .venv --group slow
PATH="$root/.venv/bin:$root/node_modules/.bin:$PATH"

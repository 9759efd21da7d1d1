# Installs all that the checks and benchmarks need, and puts it on PATH. Needs $root.
# With $torch set, that includes PyTorch.
. "$root/scripts/python.sh"
. "$root/scripts/browsers.sh"
npm install --silent --no-audit --no-fund
PATH="$root/.venv/bin:$root/node_modules/.bin:$PATH"

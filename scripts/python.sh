# Goes to $root and installs the Python packages into .venv. With $torch set, PyTorch too.
. "$root/scripts/uv.sh"
cd "$root"
uv sync --quiet --inexact
# Through pip's interface, which keeps a build of PyTorch that is already installed.
[ -z "${torch:-}" ] || uv pip install --quiet --python .venv --group slow

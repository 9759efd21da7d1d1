# Puts uv on PATH, installing it under .tools if the machine has none. Needs $root.
PATH="$PATH:$root/.tools/bin"
if ! command -v uv >/dev/null; then
    if python3 -m pip --version >/dev/null 2>&1; then
        python3 -m pip install --quiet --disable-pip-version-check --target "$root/.tools" uv
    else
        python3 -m venv "$root/.tools" && "$root/.tools/bin/pip" install --quiet uv
    fi
fi

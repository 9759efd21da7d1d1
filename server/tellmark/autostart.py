"""Starts the server at login, through each system's own mechanism."""

import plistlib
import subprocess
import sys
from pathlib import Path

import platformdirs

from tellmark.errors import TellmarkError

_LAUNCHD_LABEL = "org.tellmark.server"
_WINDOWS_RUN_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run"


def turn_on(arguments: list[str]) -> str:
    """Run `tellmark ARGUMENTS` at each login. Returns where that is recorded."""
    command = [sys.executable, "-P", "-m", "tellmark", *arguments]
    if _system() == "win32":
        # pythonw opens no console window.
        line = subprocess.list2cmdline(
            [str(Path(sys.executable).with_name("pythonw.exe")), *command[1:]]
        )
        _run("reg", "add", _WINDOWS_RUN_KEY, "/v", "Tellmark", "/d", line, "/f")
        return _WINDOWS_RUN_KEY
    path = _entry()
    path.parent.mkdir(parents=True, exist_ok=True)
    if _system() == "darwin":
        path.write_bytes(
            plistlib.dumps(
                {"Label": _LAUNCHD_LABEL, "ProgramArguments": command, "RunAtLoad": True}
            )
        )
    else:
        path.write_text(_systemd_unit(command), "utf-8")
        try:
            _run("systemctl", "--user", "enable", path.name)
        except TellmarkError:
            path.unlink()
            raise
    return str(path)


def turn_off() -> None:
    if not is_on():
        return
    if _system() == "win32":
        _run("reg", "delete", _WINDOWS_RUN_KEY, "/v", "Tellmark", "/f")
        return
    if _system() != "darwin":
        _run("systemctl", "--user", "disable", _entry().name)
    _entry().unlink()


def is_on() -> bool:
    if _system() != "win32":
        return _entry().exists()
    query = ["reg", "query", _WINDOWS_RUN_KEY, "/v", "Tellmark"]
    return subprocess.run(query, capture_output=True, check=False).returncode == 0


def _system() -> str:
    # Through a function, so that the type checker reads every platform's branch.
    return sys.platform


def _entry() -> Path:
    if _system() == "darwin":
        return Path.home() / "Library/LaunchAgents" / f"{_LAUNCHD_LABEL}.plist"
    return platformdirs.user_config_path() / "systemd/user/tellmark.service"


def _systemd_unit(command: list[str]) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$", "\n": "\\n"})
    line = " ".join(f'"{word.translate(escapes)}"' for word in command)
    return (
        "[Unit]\nDescription=Tellmark's local server\n\n"
        f"[Service]\nExecStart={line}\nRestart=on-abnormal\n\n"
        "[Install]\nWantedBy=default.target\n"
    )


def _run(*command: str) -> None:
    try:
        subprocess.run(command, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        cause = getattr(error, "stderr", "").strip() or f"{command[0]} is not available"
        raise TellmarkError(
            "autostart_failed",
            f"`{' '.join(command[:3])}` failed: {cause.rstrip('.')}. "
            "Add `tellmark serve` to your desktop's startup programs instead.",
        ) from None

"""No login session exists here, so the systems' own commands are recorded and not run."""

import plistlib
import sys

import pytest

from tellmark import autostart

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="would change real login items")


@pytest.fixture
def commands(monkeypatch, tmp_path):
    ran = []
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr(autostart, "_run", lambda *command: ran.append(command))
    return ran


def test_systemd(commands, tmp_path):
    autostart.turn_on(["serve", "--classifier", "/my 100% own"])
    unit = (tmp_path / "config/systemd/user/tellmark.service").read_text()
    assert '"serve" "--classifier" "/my 100%% own"' in unit
    autostart.turn_off()
    assert [command[2] for command in commands] == ["enable", "disable"]
    assert not autostart.is_on()


def test_launchd(commands, monkeypatch, tmp_path):
    monkeypatch.setattr(autostart, "_system", lambda: "darwin")
    autostart.turn_on(["serve"])
    (path,) = tmp_path.glob("Library/LaunchAgents/*.plist")
    assert plistlib.loads(path.read_bytes())["ProgramArguments"][-2:] == ["tellmark", "serve"]
    autostart.turn_off()
    assert not path.exists()


def test_windows(commands, monkeypatch):
    monkeypatch.setattr(autostart, "_system", lambda: "win32")
    autostart.turn_on(["serve"])
    assert commands[0][:2] == ("reg", "add") and "pythonw.exe" in commands[0][-2]


def test_without_systemd_it_says_what_to_do_instead(tellmark, tmp_path):
    environment = {"PATH": "", "XDG_CONFIG_HOME": str(tmp_path)}
    assert "startup programs" in tellmark("autostart", "on", status=1, env=environment).stderr
    assert "does not start" in tellmark("autostart", env=environment).stdout

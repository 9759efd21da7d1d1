"""Hands out the browser extension that ships in the package."""

import filecmp
import json
import shutil
import zipfile
from pathlib import Path

from tellmark.storage import data_folder, replacing


def extension_source() -> Path:
    packaged = Path(__file__).parent / "extension"
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "extension"


def installed_folder() -> Path:
    """Outside the package, whose own path changes with upgrades and would unload the extension."""
    return data_folder() / "extension"


def extension_is_current() -> bool:
    source = extension_source()
    names = [str(path.relative_to(source)) for path in _files(source)]
    return filecmp.cmpfiles(source, installed_folder(), names, shallow=False)[0] == names


def keep_extension_current() -> None:
    if not extension_is_current():
        with replacing(installed_folder()) as draft:
            shutil.copytree(
                extension_source(), draft, dirs_exist_ok=True, copy_function=shutil.copyfile
            )


def write_zips(folder: Path) -> list[Path]:
    """One for each store, without the manifest keys that only the other understands."""
    source = extension_source()
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for browser in ("chrome", "firefox"):
        manifest = json.loads((source / "manifest.json").read_bytes())
        if browser == "chrome":
            del manifest["background"]["scripts"], manifest["browser_specific_settings"]
        else:
            del manifest["background"]["service_worker"], manifest["minimum_chrome_version"]
        paths.append(folder / f"tellmark-{browser}.zip")
        with zipfile.ZipFile(
            paths[-1], "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as archive:
            archive.writestr("manifest.json", json.dumps(manifest, indent=2))
            for path in _files(source):
                if path != source / "manifest.json":
                    archive.write(path, path.relative_to(source))
    return paths


def loading_steps() -> str:
    folder = installed_folder()
    return f"""
Add the extension to your browser:

  Chrome   Open chrome://extensions, turn on Developer mode, press "Load unpacked" and choose
           {folder}
  Firefox  Open about:debugging#/runtime/this-firefox, press "Load Temporary Add-on" and choose
           {folder / "manifest.json"}

Then pin Tellmark to the toolbar, open a page, and press its button.
"""


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())

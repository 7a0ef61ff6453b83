#!/usr/bin/env python3
"""Writes a Python wheel that holds a fairmark binary, so that `pip install` puts it on the PATH.

The wheel is named for the oldest system that the binary runs on, which is read from the binary.
"""

from __future__ import annotations

import argparse
import base64
import hashlib
import re
import stat
import struct
import sys
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ELF_MACHINES = {b"\x3e\x00": "x86_64", b"\xb7\x00": "aarch64"}
MACH_O_MACHINES = {b"\x07\x00\x00\x01": "x86_64", b"\x0c\x00\x00\x01": "arm64"}

# Rust itself needs these.
OLDEST_GLIBC = 17
OLDEST_MACOS = "11_0"


def platform_of(binary: bytes) -> str | None:
    if binary.startswith(b"\x7fELF") and (machine := ELF_MACHINES.get(binary[18:20])):
        versions = [int(minor) for minor in re.findall(rb"(?<=\0)GLIBC_2\.(\d+)[.\d]*\0", binary)]
        return f"manylinux_2_{max([OLDEST_GLIBC, *versions])}_{machine}"
    if binary.startswith(struct.pack("<I", 0xFEEDFACF)) and (machine := MACH_O_MACHINES.get(binary[4:8])):
        return f"macosx_{OLDEST_MACOS}_{machine}"
    return None


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def write_wheel(binary: bytes, platform: str, folder: Path) -> Path:
    manifest = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))
    package = manifest["package"]
    stem, tag = f"fairmark-{package['version']}", f"py3-none-{platform}"
    metadata = (
        f"Metadata-Version: 2.1\nName: fairmark\nVersion: {package['version']}\n"
        f"Summary: {package['description']}\nLicense: {manifest['workspace']['package']['license']}\n"
    )
    about = f"Wheel-Version: 1.0\nGenerator: fairmark\nRoot-Is-Purelib: false\nTag: {tag}\n"

    files = {
        f"{stem}.data/scripts/fairmark": binary,
        f"{stem}.dist-info/METADATA": metadata.encode(),
        f"{stem}.dist-info/WHEEL": about.encode(),
        f"{stem}.dist-info/LICENSE": (ROOT / "LICENSE").read_bytes(),
    }
    record = f"{stem}.dist-info/RECORD"
    files[record] = ("".join(record_line(name, data) for name, data in files.items()) + f"{record},,\n").encode()

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{stem}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if data is binary else 0o644)) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="such as target/release/fairmark")
    parser.add_argument("--out", type=Path, default=ROOT / "target/wheels", help="the folder for the wheel")
    arguments = parser.parse_args()

    try:
        binary = arguments.binary.read_bytes()
        platform = platform_of(binary)
        if platform is None:
            sys.exit(f"{arguments.binary} is no program for Linux or macOS on x86-64 or arm64. Give fairmark's binary")
        print(write_wheel(binary, platform, arguments.out))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}. Check the path; `cargo build --release` makes the binary")


if __name__ == "__main__":
    main()

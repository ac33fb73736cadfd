"""repair_wheel.py WHEEL ARCHIVE OUTPUT: gives a wheel the libraries and licences of an unpacked archive.

The module shares its process with other wheels, so auditwheel grafts what it links under names of their own.
The other libraries keep their names in lucida/lib: the denoiser is opened by name, and the viewer must share
X11's with the host's OpenGL. The archive is changed on the way.
"""

import io
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.hash import ELFHashTable

#: The environment's glibc, which the program is linked against.
PLATFORM = "manylinux_2_34_x86_64"
#: The extra `kernels` has NVRTC, in site-packages/nvidia.
PROGRAM_RUN_PATH = "$ORIGIN/../lib:$ORIGIN/../../nvidia/cu13/lib"
#: Each is as long as the name that it replaces.
PRIVATE_NAMES = {b"libstdc++.so.6": b"libstdcxx.so.6", b"GLIBCXX_": b"LUCICXX_", b"CXXABI_": b"LUCABI_"}
STB_WEAK, STB_GNU_UNIQUE = 2, 10


def run(*command: str | Path, **variables: str) -> str:
    return subprocess.check_output(command, env=os.environ | variables, text=True)


def use_private_runtime(file: Path) -> None:
    """Makes the file need, or be, a C++ runtime that shares no symbol with the host's.

    auditwheel leaves libstdc++ to the host, but the compiler's is newer than most hosts', and NumPy loads
    theirs first. A copy under another name is not enough: the loader would still join the two by their
    symbols' versions, and by their unique symbols, among which are the indices of a locale's facets.
    """
    data = bytearray(file.read_bytes())
    elf = ELFFile(io.BytesIO(data))
    strings = elf.get_section_by_name(".dynstr")["sh_offset"]

    def rename(name: int, hash_at: int | None = None) -> None:
        start = strings + name
        for old, new in PRIVATE_NAMES.items():
            if data.startswith(old, start):
                data[start : start + len(new)] = new
        if hash_at is not None:
            text = bytes(data[start : data.index(0, start)])
            struct.pack_into("<I", data, hash_at, ELFHashTable.elf_hash(text))

    for tag in elf.get_section_by_name(".dynamic").iter_tags():
        if tag["d_tag"] in ("DT_NEEDED", "DT_SONAME"):
            rename(tag["d_val"])
    for section in elf.iter_sections("SHT_GNU_verneed"):
        at = section["sh_offset"]
        for library, versions in section.iter_versions():
            rename(library["vn_file"])
            version_at = at + library["vn_aux"]
            for version in versions:
                rename(version["vna_name"], version_at)
                version_at += version["vna_next"]
            at += library["vn_next"]
    for section in elf.iter_sections("SHT_GNU_verdef"):
        at = section["sh_offset"]
        for version, names in section.iter_versions():
            rename(next(names)["vda_name"], at + 8)  # vd_hash
            at += version["vd_next"]
    symbols = elf.get_section_by_name(".dynsym")
    for symbol in range(symbols.num_symbols()):
        info = symbols["sh_offset"] + symbol * symbols["sh_entsize"] + 4  # st_info
        if data[info] >> 4 == STB_GNU_UNIQUE:
            data[info] = STB_WEAK << 4 | data[info] & 15
    file.write_bytes(data)


def linked_by(file: Path, folder: Path) -> set[Path]:
    """Those in the folder, at any depth of linking."""
    direct = {folder / name for name in run("patchelf", "--print-needed", file).split()}
    return {deep for each in direct if each.exists() for deep in (each, *linked_by(each, folder))}


def gather_libraries(archive: Path, folder: Path) -> None:
    """A wheel holds no links, so each library takes the name that it is asked for by."""
    folder.mkdir()
    for library in (archive / "lib/lucida").iterdir():
        if library.is_symlink() or re.match(r"libnvrtc|libgcc_s|libz\.", library.name):
            continue
        run(os.environ["STRIP"], "--strip-unneeded", library)
        use_private_runtime(library)
        shutil.move(library, folder / (run("patchelf", "--print-soname", library).strip() or library.name))


def repair(wheel: Path, archive: Path, output: Path, scratch: Path) -> None:
    run(sys.executable, "-m", "wheel", "unpack", "--dest", scratch, wheel)
    (root,) = scratch.iterdir()
    module, program, libraries = (root / "lucida" / name for name in ("_lucida.abi3.so", "bin/lucida", "lib"))
    gather_libraries(archive, libraries)
    for file, run_path in ((module, "$ORIGIN/lib"), (program, PROGRAM_RUN_PATH)):
        use_private_runtime(file)
        run("patchelf", "--force-rpath", "--set-rpath", run_path, file)
    outside = scratch / "outside"
    outside.mkdir()
    # auditwheel would leave expat to the host, which may have none.
    for library in linked_by(module, libraries) - {libraries / "libexpat.so.1"}:
        shutil.move(library, outside)
    (information,) = root.glob("*.dist-info")
    shutil.move(archive / "share/doc/lucida/licences", information / "licenses")

    run(sys.executable, "-m", "wheel", "pack", "--dest-dir", scratch, root)
    # That glibc's start-up code marks every program as needing x86-64-v2.
    options = ("--plat", PLATFORM, "--only-plat", "--disable-isa-ext-check", "--wheel-dir", output)
    run("auditwheel", "repair", *options, scratch / wheel.name, LD_LIBRARY_PATH=str(outside))


if __name__ == "__main__":
    source, unpacked, destination = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as temporary:
        repair(source, unpacked, destination, Path(temporary))

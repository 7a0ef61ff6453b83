//! Tells a student's Python module from the library's module of the same name.

use super::mentions::Mentions;

/// Python's `sys.stdlib_module_names`, and the packages that courses often install.
const MODULES: &str = "\
    abc aifc argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii \
    bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop \
    collections colorsys compileall concurrent configparser contextlib contextvars copy copyreg \
    crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email \
    encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib \
    functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac \
    html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword \
    lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap \
    modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers \
    opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil \
    platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr \
    pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy \
    sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket \
    socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string \
    stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib \
    tempfile termios textwrap threading time timeit tkinter token tokenize tomllib trace \
    traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid \
    venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp \
    zipfile zipimport zlib zoneinfo numpy pandas scipy matplotlib sklearn sympy networkx torch \
    requests pytest pygame PIL";

pub fn is_library_module(name: &str) -> bool {
    MODULES.split(' ').any(|module| module == name)
}

/// Whether `user` means the student's `file` when it imports `module`: the file has all that is
/// taken from the module.
pub fn is_meant(module: &str, file: &Mentions, user: &Mentions) -> bool {
    let taken = user.taken_from(module);
    if !taken.is_empty() {
        return taken.iter().all(|name| file.definitions.contains(*name));
    }

    // After `import *` or `import … as`, a name of the file's has to show it. One letter is more
    // likely a local variable.
    let mut only_there = file.definitions.difference(&user.definitions);
    only_there.any(|name| name.len() > 1 && user.words.contains(name))
}

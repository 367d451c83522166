"""Sound files of kinds that are not read: what each is, and how to get the table out of it."""

from zipfile import ZipFile

from tui_lake.errors import InputError

HEADER_BYTES = 128
_AS_CSV = "Save the table as CSV, and open that."
_AS_NPY = "Load it where it was made, and save the table with numpy.save."
_JOBLIB = 'If you trust it, convert it: numpy.save("table.npy", joblib.load(FILE)).'
_UNPACK = f"Unpack it first. Did joblib write it? {_JOBLIB}"

PICKLED_FRAME = (
    "it is a pickled pandas DataFrame or Series, and loading that could run code. If you trust "
    'it, convert it: pandas.read_pickle(FILE).to_csv("table.csv").'
)

_BY_START: dict[bytes | tuple[bytes, ...], str] = {
    b"version https://git-lfs": (
        "a Git LFS pointer, not the table itself. Run `git lfs pull` in the repository it came "
        "from, or download the file from the repository's web page."
    ),
    (b"<!DOCTYPE html", b"<!doctype html", b"<html"): (
        "a web page. If it is the page about a file, download the file itself."
    ),
    b"\xd0\xcf\x11\xe0": f"an Excel or other Office file. {_AS_CSV}",
    b"%PDF": f"a PDF document. {_AS_CSV}",
    b"{\\rtf": f"a rich text document. {_AS_CSV}",
    b"SQLite format": f"an SQLite database. {_AS_CSV}",
    b"PAR1": f"a Parquet file. {_AS_CSV}",
    b"ARROW1": f"a Feather file. {_AS_CSV}",
    b"MATLAB ": f"a MATLAB file. {_AS_CSV}",
    b"\x89HDF": f"an HDF5 file. {_AS_NPY}",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): "a picture, not a table of numbers.",
    b"\x1f\x8b": f"compressed with gzip. {_UNPACK}",
    b"BZh": f"compressed with bzip2. {_UNPACK}",
    (b"\xfd7zXZ", b"]\0\0"): f"compressed with xz or lzma. {_UNPACK}",
    b"\x04\x22\x4d\x18": f"compressed with LZ4. {_UNPACK}",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard. Unpack it first.",
    (b"7z\xbc\xaf", b"Rar!"): "a 7-Zip or RAR archive. Unpack it first.",
    (b"x\x01", b"x^", b"x\x9c", b"x\xda"): f"compressed with zlib, as joblib does. {_JOBLIB}",
}
_BY_MEMBER = {
    ("xl/workbook.xml", "xl/workbook.bin"): f"an Excel file. {_AS_CSV}",
    ("word/document.xml",): f"a Word document. {_AS_CSV}",
    ("META-INF/manifest.xml",): f"an OpenDocument (LibreOffice) file. {_AS_CSV}",
    (".iwa",): f"an Apple Numbers or Pages file. {_AS_CSV}",
    ("/data.pkl", ".pth"): f"a PyTorch file. {_AS_NPY}",
}


def refuse_other_format(content: bytes) -> None:
    for start, kind in _BY_START.items():
        if content.startswith(start):
            raise InputError(f"it is {kind}")
    refuse_saved_objects(content)
    if content.startswith(b"\x80") and b"joblib.numpy_pickle" in content:
        raise InputError(f"joblib wrote it, in a format of its own. {_JOBLIB}")


def refuse_saved_objects(start: bytes, member: str = "") -> None:
    """Given the start of a `.npy`. `numpy.save` quietly pickles whatever is not an array."""
    header = start[:HEADER_BYTES]
    if not start.startswith(b"\x93NUMPY") or b"'descr': '|O'" not in header:
        return
    loaded = "numpy.load(FILE, allow_pickle=True)" + (f"[{member[:40]!r}]" if member else "")
    is_dict = b"'shape': ()" in header
    kind, plain = (
        ("a dict", f"dict({loaded}.item())") if is_dict else ("a list", f"{loaded}.tolist()")
    )
    raise InputError(
        f"it holds {kind} or other Python objects that NumPy saved as a pickle, and loading those "
        "could run code. If you trust it, convert it: "
        f'pickle.dump({plain}, open("table.pkl", "wb")).'
    )


def refuse_other_archive(archive: ZipFile) -> None:
    names = archive.namelist()
    for endings, kind in _BY_MEMBER.items():
        if any(name.endswith(endings) for name in names):
            raise InputError(f"it is {kind}")
    if not any(name.endswith(".npy") for name in names):
        raise InputError("it is a zip archive with no NumPy array in it. Unpack it first.")

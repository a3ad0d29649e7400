"""These are the first bytes of formats that we do not read, each with advice on what to do instead."""

from thetalab.data.files.formats.binary import PICKLE
from thetalab.data.files.refusals import CONVOLUTIONAL
from thetalab.locale import N_

UNKNOWN = N_("it is not in a format that ThetaLab reads. Choose a .mat, .npz, .npy, CSV, IDX, Keras or PyTorch file.")
SPREADSHEET = N_("it is a spreadsheet or an office document. Save the sheet as CSV.")
FOREIGN = {
    rb"version https://git-lfs": N_("it is a Git LFS pointer, not the file itself. Fetch it with git lfs pull."),
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|\?xml)": N_("it is a web page. Download the raw file instead."),
    rb"(?s)\x80[\x02-\x05].*Conv[123][dD]": CONVOLUTIONAL,
    # The last two are joblib's compressed pickles.
    rb"\x80[\x02-\x05]|\([dl]p\d|c(numpy|copy_reg)|x[\x01\x9c\xda]|x\^(?s:.{0,200})[\0-\x08]": PICKLE,
    rb"(?s)\x08\x01\x12|.{4}TFL3": N_(
        "it is a TensorFlow SavedModel or a TensorFlow Lite file. Save the model with model.save('mine.keras')."
    ),
    rb"\x08[\x03-\x1f][\x12\x1a\x22\x28\x3a]": N_(
        "it is an ONNX file. Save the model that it was made from, with model.save('mine.keras') or "
        "torch.save(model.state_dict(), 'mine.pt'), or call thetalab.from_model(model) in Python."
    ),
    rb"\x89PNG|\xff\xd8\xff|GIF8": N_("it is a picture. Open it on the Predictor page, under Picture."),
    rb'\s*(array\()?\[\s*\[|\s*\{\s*"': N_("it is JSON or printed Python. Save it with numpy.savez or numpy.savetxt."),
    rb"\xd0\xcf\x11\xe0": SPREADSHEET,
    rb"Octave-1-[LB]": N_("it is in Octave's own binary format. In Octave, load it and save it again with save -v7."),
    rb"(?s)[\0\x0a\x14\x1e\x28\x32]\0\0\0.{8}[\0\1]\0\0\0[\2-\x40]\0\0\0[A-Za-z]": N_(
        "it is a MATLAB version 4 file. Load it and save it again with save -v7."
    ),
    rb"BZh\d|\xfd7zXZ|7z\xbc\xaf|Rar!|(?s:.{257})ustar": N_(
        "it is an archive. Unpack it, and choose the files inside."
    ),
}

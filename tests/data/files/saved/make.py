"""Remakes these files with the real libraries, which the tests do not need: python make.py torch, or keras.

Each is a 400-12-12-10 ReLU network with batch normalisation, beside the library's own outputs for ten digits.
The Keras files come from Keras 2.13 and 3.16, and the others from PyTorch 2.13. format-1.npz is ThetaLab 0.1.0's.
"""

import sys
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[2]))

from thetalab import load_digits  # noqa: E402

digits = load_digits()
X, y = digits.X.astype(np.float32), digits.y


def make_torch():
    import torch
    from safetensors.torch import save_file
    from torch import nn

    torch.manual_seed(0)
    hidden = [nn.Linear(400, 12, bias=False), nn.BatchNorm1d(12), nn.ReLU(), nn.Dropout(0.05), nn.Linear(12, 12)]
    model = nn.Sequential(*hidden, nn.ReLU(), nn.Linear(12, 10))
    optimiser = torch.optim.SGD(model.parameters(), 0.2)
    for _ in range(20):
        for rows in torch.randperm(len(y)).split(100):
            optimiser.zero_grad()
            nn.functional.cross_entropy(model(torch.tensor(X)[rows]), torch.tensor(y)[rows]).backward()
            optimiser.step()
    model.bfloat16().float().eval()  # So that every file holds the same numbers.
    state = model.state_dict()
    checkpoint = {"epoch": 20, "accuracy": np.float64(0.9), "model": state, "optimizer": optimiser.state_dict()}
    torch.save(checkpoint, HERE / "torch.pt")
    turned = {key: value.t().contiguous().t().bfloat16() for key, value in state.items()}
    torch.save(turned, HERE / "torch-old.pt", _use_new_zipfile_serialization=False)
    save_file({key: value.bfloat16() for key, value in state.items()}, HERE / "torch.safetensors")
    torch.save(nn.Sequential(nn.Linear(1, 1)), HERE / "torch-whole.pt")
    np.save(HERE / "torch.npy", model(torch.tensor(X[::500])).softmax(1).detach())


def make_keras():
    import keras
    from keras import layers

    keras.utils.set_random_seed(0)
    a = pixels = keras.Input((20, 20))
    hidden = [layers.Dense(12, "relu", name="z"), layers.BatchNormalization(momentum=0.9), layers.Dropout(0.05)]
    for layer in layers.Flatten(), *hidden, layers.Dense(12, name="a"), layers.ReLU(), layers.Dense(10, "softmax"):
        a = layer(a)
    model, name = keras.Model(pixels, a), f"keras{keras.__version__[0]}"
    model.compile(keras.optimizers.SGD(0.2), "sparse_categorical_crossentropy")
    model.fit(X.reshape(-1, 20, 20), y, batch_size=100, epochs=20, verbose=0)
    model.save(HERE / f"{name}.keras")
    model.save(HERE / f"{name}.h5")
    model.save_weights(HERE / f"{name}.weights.h5")
    np.save(HERE / f"{name}.npy", model.predict(X[::500].reshape(-1, 20, 20)))


if __name__ == "__main__":
    {"torch": make_torch, "keras": make_keras}[sys.argv[1]]()
